<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.dovetail</groupId>
    <artifactId>dovetail-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>dovetail-stats-api</artifactId>
  <description>Exact, allocation-free statistics, and the reports and verdict of a profile.</description>

  <properties>
    <module.name>dev.dovetail.stats</module.name>
  </properties>

  <dependencies>
    <!-- Only Buffer's signatures name it, and whoever has a buffer has dovetail-buffer-resource. -->
    <dependency>
      <groupId>net.openhft</groupId>
      <artifactId>chronicle-bytes</artifactId>
      <version>${chronicle.version}</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>net.openhft</groupId>
          <artifactId>chronicle-analytics</artifactId>
        </exclusion>
        <exclusion>
          <groupId>net.openhft</groupId>
          <artifactId>posix</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
