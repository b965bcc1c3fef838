@echo off
rem Starts Foldmill on Windows, from an unpacked archive or a checkout that Maven has built.
setlocal

set "LIB_FOLDER=%~dp0..\lib"
if exist "%~dp0..\pom.xml" set "LIB_FOLDER=%~dp0..\cli\target\lib"
if not exist "%LIB_FOLDER%\foldmill\foldmill-cli.jar" (
  echo Error: Foldmill is not built yet. Run: mvn -Dquick -DskipTests package 1>&2
  exit /b 1
)

set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java.exe"

set "JARS=%LIB_FOLDER%\foldmill\*;%LIB_FOLDER%\patched\*;%LIB_FOLDER%\third-party\*"
if defined HADOOP_CONF_DIR set "JARS=%JARS%;%HADOOP_CONF_DIR%"
if defined HADOOP_CLASSPATH set "JARS=%JARS%;%HADOOP_CLASSPATH%"

rem The JVM refuses two collectors, so leave the choice to options that make one.
set "COLLECTOR=-XX:+UseParallelGC"
set FOLDMILL_OPTS 2>nul | findstr /r /c:"-XX:+Use[A-Za-z0-9]*GC" >nul && set "COLLECTOR="

"%JAVA%" %COLLECTOR% %FOLDMILL_OPTS% -cp "%JARS%" io.foldmill.cli.Main %*
exit /b %ERRORLEVEL%
