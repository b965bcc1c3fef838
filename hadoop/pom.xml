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
</project>
