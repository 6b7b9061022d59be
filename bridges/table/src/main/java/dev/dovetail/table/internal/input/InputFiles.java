package dev.dovetail.table.internal.input;

import dev.dovetail.table.internal.row.Names;
import dev.dovetail.table.internal.row.TableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The files that the arguments name, in a fixed order.
 *
 * @param files those to read: at least one, and all of one format
 * @param empty those that are skipped, since they have not even a header
 */
public record InputFiles(List<Path> files, List<Path> empty, InputFormat format) {
  /** Reads the lines of a list of inputs. */
  @FunctionalInterface
  public interface ListReader {
    List<String> lines(Path list) throws IOException;
  }

  /** Expands files, folders and {@code @} lists; there must be at least one argument. */
  public static InputFiles resolve(List<String> arguments, ListReader lists) throws IOException {
    var walk = new Walk(lists);
    for (String argument : arguments) {
      walk.argument(argument, Path.of(""), "");
    }
    var files = new ArrayList<Path>();
    var empty = new ArrayList<Path>();
    InputFormat format = null;
    for (Path file : walk.files) {
      InputFormat found = InputFormat.of(file).orElse(null);
      if (found == null) {
        empty.add(file);
      } else if (format == null || found == format) {
        format = found;
        files.add(file);
      } else {
        Path first = files.get(0);
        throw new TableException(
            "the inputs mix formats: %s is text and %s is Arrow IPC"
                .formatted(
                    format == InputFormat.TEXT ? first : file,
                    format == InputFormat.TEXT ? file : first));
      }
    }
    if (format == null) {
      throw new TableException(
          empty.get(0)
              + " is empty"
              + (empty.size() > 1 ? ", as is every other input" : "")
              + ": there is no header or schema");
    }
    return new InputFiles(List.copyOf(files), List.copyOf(empty), format);
  }

  /** Returns the files to read and the empty ones. */
  public List<Path> all() {
    return Stream.concat(files.stream(), empty.stream()).toList();
  }

  /** Returns a line about the files that are skipped, if there are any. */
  public Optional<String> note() {
    return empty.stream()
        .findFirst()
        .map(
            first ->
                Names.count(empty.size(), "empty file")
                    + " skipped: "
                    + first
                    + (empty.size() > 1 ? " and " + (empty.size() - 1) + " more" : ""));
  }

  /** Returns a short text that changes when a file is added, removed or changes its size. */
  public String fingerprint() throws IOException {
    long hash = 0;
    for (Path file : files) {
      hash = (hash * 1_000_003 + file.toString().hashCode()) * 1_000_003 + Files.size(file);
    }
    return Long.toHexString(hash);
  }

  private static final class Walk {
    private final ListReader lists;
    private final List<Path> files = new ArrayList<>();
    private final Set<Path> entered = new HashSet<>();

    Walk(ListReader lists) {
      this.lists = lists;
    }

    /** A relative name is looked for in {@code base}, then in the working folder. */
    void argument(String argument, Path base, String origin) throws IOException {
      if (argument.startsWith("tpch:")) {
        throw new TableException(
            origin + Names.show(argument) + " must be the only input, named on the command line");
      }
      boolean list = argument.startsWith("@");
      Path path = locate(list ? argument.substring(1) : argument, base, origin);
      int before = files.size();
      if (list && Files.isRegularFile(path)) {
        list(path);
      } else if (list) {
        throw new TableException(origin + "the list " + path + " is not a regular file");
      } else {
        fileOrFolder(path);
      }
      if (files.size() == before) {
        throw new TableException(
            origin
                + (list
                    ? "the list " + path + " names no input"
                    : "the folder " + path + " holds no table"));
      }
    }

    private static Path locate(String name, Path base, String origin) {
      if (name.isEmpty() || name.equals("-")) {
        throw new TableException(
            origin + "an input must name a file; standard input cannot be shared between ranks");
      }
      try {
        Path path = Files.exists(base.resolve(name)) ? base.resolve(name) : Path.of(name);
        if (!Files.exists(path)) {
          throw new TableException(origin + "no such file or folder: " + name);
        }
        return path;
      } catch (InvalidPathException e) {
        throw new TableException(
            origin + Names.show(name) + " is not a file name in this locale: " + e.getReason(), e);
      }
    }

    private void list(Path list) throws IOException {
      Path real = enter(list);
      Path folder = list.resolveSibling("");
      List<String> lines = lists.lines(list);
      for (int i = 0; i < lines.size(); i++) {
        String name = lines.get(i).strip();
        if (name.length() > 2 && name.startsWith("\"") && name.endsWith("\"")) {
          name = name.substring(1, name.length() - 1);
        }
        if (!name.isEmpty() && !name.startsWith("#")) {
          argument(name, folder, list + ", line " + (i + 1) + ": ");
        }
      }
      entered.remove(real);
    }

    private void fileOrFolder(Path path) throws IOException {
      if (!Files.isReadable(path)) {
        throw new TableException(
            path + " cannot be read: check its permissions, or its link's target");
      }
      if (Files.isRegularFile(path)) {
        files.add(path);
        return;
      }
      if (!Files.isDirectory(path)) {
        throw new TableException(
            path + " is a pipe or a device, which ranks cannot share; save it to a file first");
      }
      Path real = enter(path);
      try (Stream<Path> entries = Files.list(path)) {
        for (Path entry : entries.filter(Walk::visible).sorted().toList()) {
          fileOrFolder(entry);
        }
      }
      entered.remove(real);
    }

    /**
     * Hidden files and markers such as Spark's {@code _SUCCESS} are no part of a table, but a
     * partition folder such as {@code _c0=7} is.
     */
    private static boolean visible(Path entry) {
      String name = String.valueOf(entry.getFileName());
      return name.startsWith("_")
          ? name.contains("=") && Files.isDirectory(entry)
          : !name.startsWith(".") && !name.equals("lost+found");
    }

    private Path enter(Path path) throws IOException {
      Path real = path.toRealPath();
      if (!entered.add(real)) {
        throw new TableException(path + " includes itself");
      }
      return real;
    }
  }
}
