<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.foldmill</groupId>
    <artifactId>foldmill-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>foldmill-web</artifactId>
  <description>The job page.</description>

  <properties>
    <browser.required>false</browser.required>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.foldmill</groupId>
      <artifactId>foldmill-history</artifactId>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <version>4.35.0</version>
      <scope>test</scope>
      <!-- It would download browsers and send statistics. The tests find theirs on the PATH. -->
      <exclusions>
        <exclusion>
          <groupId>org.seleniumhq.selenium</groupId>
          <artifactId>selenium-manager</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- So that the console tells when there is no browser. -->
          <redirectTestOutputToFile>false</redirectTestOutputToFile>
          <systemPropertyVariables>
            <browser.required>${browser.required}</browser.required>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>slow</id>
      <properties>
        <browser.required>true</browser.required>
      </properties>
    </profile>
  </profiles>
</project>
