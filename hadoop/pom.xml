<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.foldmill</groupId>
    <artifactId>foldmill-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>foldmill</artifactId>
  <description>The one dependency: Foldmill's Job, and the provider that Hadoop's own Job loads.</description>

  <dependencies>
    <dependency>
      <groupId>io.foldmill</groupId>
      <artifactId>foldmill-engine</artifactId>
    </dependency>
    <!-- Hadoop's YARN client cannot be loaded without one exception class from these interfaces. -->
    <dependency>
      <groupId>org.eclipse.jetty.websocket</groupId>
      <artifactId>websocket-api</artifactId>
      <version>9.4.58.v20250814</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.foldmill</groupId>
      <artifactId>foldmill-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-reload4j</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The oldest Job whose whole surface ours must have. A test reads it, and never loads it. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>process-test-classes</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.apache.hadoop</groupId>
                  <artifactId>hadoop-mapreduce-client-core</artifactId>
                  <version>2.2.0</version>
                </artifactItem>
              </artifactItems>
              <outputDirectory>${project.build.directory}/oracles</outputDirectory>
              <skip>${skipTests}</skip>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The Javadoc of the one dependency is that of the API which it brings. -->
    <profile>
      <id>javadoc</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.11.2</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
                <configuration>
                  <sourcepath>${project.basedir}/../client/src/main/java</sourcepath>
                  <sourceFileIncludes>io/foldmill/*.java</sourceFileIncludes>
                  <doctitle>Foldmill ${project.version}</doctitle>
                  <windowtitle>Foldmill ${project.version}</windowtitle>
                  <bottom>Licensed under the Apache License, Version 2.0.</bottom>
                  <doclint>all,-missing</doclint>
                  <detectJavaApiLink>false</detectJavaApiLink>
                  <detectOfflineLinks>false</detectOfflineLinks>
                  <notimestamp>true</notimestamp>
                  <quiet>true</quiet>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
