package dev.dovetail.examples.manual;

import static java.util.stream.Collectors.joining;

import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.SimpleJavaFileObject;

/** A block of Java as a source file. Bare statements become the body of a {@code main}. */
final class Snippet extends SimpleJavaFileObject {
  private static final Pattern CLASS = Pattern.compile("(?m)^(?:public )?(?:final )?class (\\w+)");
  private static final String IMPORTS =
      Stream.of(
              "dev.dovetail.buffer",
              "dev.dovetail.engine",
              "dev.dovetail.json",
              "dev.dovetail.micrometer",
              "dev.dovetail.opentelemetry",
              "dev.dovetail.profile",
              "dev.dovetail.profile.page",
              "dev.dovetail.prometheus",
              "dev.dovetail.rendezvous",
              "dev.dovetail.stats",
              "java.net",
              "java.nio.file",
              "java.time",
              "java.util",
              "java.util.concurrent")
          .map(name -> "import " + name + ".*;")
          .collect(joining());

  final String className;
  private final String source;

  private Snippet(String className, String source) {
    super(URI.create("snippet:/" + className.replace('.', '/') + ".java"), Kind.SOURCE);
    this.className = className;
    this.source = source;
  }

  /** Wraps without adding lines, so that the compiler's line numbers are the block's. */
  static Snippet of(String packageName, String block) {
    String head = "package " + packageName + ";";
    Matcher declared = CLASS.matcher(block);
    if (declared.find()) {
      return new Snippet(packageName + "." + declared.group(1), head + block);
    }
    return new Snippet(
        packageName + ".Block",
        "%s%s class Block { public static void main(String[] args) throws Exception { %s}}"
            .formatted(head, IMPORTS, block));
  }

  @Override
  public CharSequence getCharContent(boolean ignoreEncodingErrors) {
    return source;
  }
}
