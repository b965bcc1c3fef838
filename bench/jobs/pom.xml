<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.foldmill</groupId>
    <artifactId>foldmill-bench</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>foldmill-bench-jobs</artifactId>
  <description>A plain user's jar of Hadoop jobs. Its classpath is stock Hadoop's, with no Foldmill.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-reload4j</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.avro</groupId>
      <artifactId>avro-mapred</artifactId>
      <version>1.11.5</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <!-- Programs and libraries that only some workloads add to the classpath. -->
          <execution>
            <id>libraries</id>
            <phase>package</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <stripVersion>true</stripVersion>
              <artifactItems>
                <artifactItem>
                  <groupId>org.apache.hadoop</groupId>
                  <artifactId>hadoop-mapreduce-examples</artifactId>
                  <version>3.4.2</version>
                  <outputDirectory>${project.build.directory}/lib/examples</outputDirectory>
                </artifactItem>
                <artifactItem>
                  <groupId>org.apache.hadoop</groupId>
                  <artifactId>hadoop-streaming</artifactId>
                  <version>3.4.2</version>
                  <outputDirectory>${project.build.directory}/lib/streaming</outputDirectory>
                </artifactItem>
                <artifactItem>
                  <groupId>org.apache.avro</groupId>
                  <artifactId>avro-mapred</artifactId>
                  <version>1.11.5</version>
                  <outputDirectory>${project.build.directory}/lib/avro</outputDirectory>
                </artifactItem>
                <artifactItem>
                  <groupId>org.apache.pig</groupId>
                  <artifactId>pig</artifactId>
                  <version>0.18.0</version>
                  <outputDirectory>${project.build.directory}/lib/pig</outputDirectory>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
