<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.foldmill</groupId>
    <artifactId>foldmill-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>foldmill-cli</artifactId>
  <description>The foldmill command and its examples.</description>

  <dependencies>
    <dependency>
      <groupId>io.foldmill</groupId>
      <artifactId>foldmill</artifactId>
    </dependency>
    <dependency>
      <groupId>io.foldmill</groupId>
      <artifactId>foldmill-web</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-reload4j</artifactId>
    </dependency>
    <dependency>
      <groupId>io.foldmill</groupId>
      <artifactId>foldmill-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
