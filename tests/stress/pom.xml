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

  <artifactId>dovetail-stress</artifactId>
  <description>jcstress tests of memory ordering.</description>

  <properties>
    <module.name>dev.dovetail.tests.stress</module.name>
    <jcstress.version>0.16</jcstress.version>
    <!-- Half a second each, in two JVMs for every test. -->
    <stress.iterations>6</stress.iterations>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.dovetail</groupId>
      <artifactId>dovetail-shuffle-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.dovetail</groupId>
      <artifactId>dovetail-test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jcstress</groupId>
      <artifactId>jcstress-core</artifactId>
      <version>${jcstress.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jcstress</groupId>
              <artifactId>jcstress-core</artifactId>
              <version>${jcstress.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <!-- Runs every jcstress test of this module; a forbidden outcome fails the build. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <skip>${skipTests}</skip>
              <executable>${java.home}/bin/java</executable>
              <workingDirectory>${project.build.directory}</workingDirectory>
              <arguments>
                <argument>-Djava.net.preferIPv4Stack=true</argument>
                <argument>-cp</argument>
                <classpath/>
                <argument>org.openjdk.jcstress.Main</argument>
                <argument>-f</argument>
                <argument>1</argument>
                <argument>-fsm</argument>
                <argument>1</argument>
                <argument>-iters</argument>
                <argument>${stress.iterations}</argument>
                <argument>-time</argument>
                <argument>500</argument>
                <argument>-sc</argument>
                <argument>false</argument>
                <argument>-af</argument>
                <argument>NONE</argument>
                <argument>-pth</argument>
                <argument>false</argument>
                <argument>-jvmArgs</argument>
                <argument>-XX:+UseParallelGC</argument>
                <argument>-r</argument>
                <argument>report</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
