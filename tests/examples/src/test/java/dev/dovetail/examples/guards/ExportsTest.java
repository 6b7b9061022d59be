package dev.dovetail.examples.guards;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleDescriptor;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The compiler does not check what the automatic modules use, nor that an export is needed. */
class ExportsTest {
  private static final Pattern MODULE_NAME = Pattern.compile("<module\\.name>(.*)</module\\.name>");

  @Test
  void eachModuleExportsItsApiToAllAndAnInternalPackageToExactlyItsUsers() throws IOException {
    Map<String, ModuleDescriptor> modules = descriptors();
    assertThat(modules).containsKeys("dev.dovetail.stats", "dev.dovetail.engine");
    Set<String> declared = new TreeSet<>();
    for (ModuleDescriptor module : modules.values()) {
      for (ModuleDescriptor.Exports export : module.exports()) {
        Set<String> targets = export.isQualified() ? export.targets() : Set.of("all");
        targets.forEach(target -> declared.add(export.source() + " to " + target));
      }
    }
    // The Spark bridge is not on this class path.
    declared.removeIf(export -> export.endsWith(" to dev.dovetail.spark"));

    Map<String, String> owners = moduleOfEachPackage();
    Set<String> needed = new TreeSet<>();
    for (JavaClass type : Product.CLASSES) {
      String name = type.getPackageName();
      if (!modules.containsKey(owners.get(name))) {
        continue;
      }
      if (!name.contains(".internal")) {
        needed.add(name + " to all");
        continue;
      }
      for (Dependency use : type.getDirectDependenciesToSelf()) {
        String user = owners.get(use.getOriginClass().getPackageName());
        if (!user.equals(owners.get(name))) {
          needed.add(name + " to " + user);
        }
      }
    }
    assertThat(declared).containsExactlyInAnyOrderElementsOf(needed);
  }

  private static Map<String, ModuleDescriptor> descriptors() throws IOException {
    Map<String, ModuleDescriptor> modules = new HashMap<>();
    for (URL url : Collections.list(ClassLoader.getSystemResources("module-info.class"))) {
      try (InputStream in = url.openStream()) {
        ModuleDescriptor module = ModuleDescriptor.read(in);
        if (module.name().startsWith("dev.dovetail.")) {
          modules.put(module.name(), module);
        }
      }
    }
    return modules;
  }

  /** By the name in each pom, so a descriptor with another name fails the test too. */
  private static Map<String, String> moduleOfEachPackage() throws IOException {
    Map<String, String> owners = new HashMap<>();
    for (Path module : Product.modules()) {
      Matcher name = MODULE_NAME.matcher(Files.readString(module.resolve("pom.xml")));
      assertThat(name.find()).as("%s has a module name", module).isTrue();
      for (JavaClass type : Product.CLASSES) {
        String folder = "src/main/java/" + type.getPackageName().replace('.', '/');
        if (Files.exists(module.resolve(folder).resolve("package-info.java"))) {
          owners.put(type.getPackageName(), name.group(1));
        }
      }
    }
    return owners;
  }
}
