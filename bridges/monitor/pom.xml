<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.dovetail</groupId>
    <artifactId>dovetail-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>dovetail-monitor</artifactId>
  <description>Serves whole jobs live: one page, one document and one scrape target.</description>

  <properties>
    <module.name>dev.dovetail.monitor</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.dovetail</groupId>
      <artifactId>dovetail-json</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.dovetail</groupId>
      <artifactId>dovetail-profile</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.dovetail</groupId>
      <artifactId>dovetail-prometheus</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.dovetail</groupId>
      <artifactId>dovetail-test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
