package dev.dovetail.table.internal.row;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The key columns as the user typed them, and the columns in the input's paths. */
public record KeyColumns(List<String> names, FolderColumns folders) {
  private static final Pattern POSITION = Pattern.compile("#[1-9][0-9]{0,8}");

  /** Reads lists of names. Commas separate the names, except inside double quotes. */
  public static KeyColumns parse(String... lists) {
    var names = new ArrayList<String>();
    for (String list : lists) {
      var name = new StringBuilder();
      boolean quoted = false;
      for (int i = 0; i <= list.length(); i++) {
        if (i == list.length() || (list.charAt(i) == ',' && !quoted)) {
          names.add(unquote(name.toString(), list));
          name.setLength(0);
        } else {
          char c = list.charAt(i);
          quoted ^= c == '"' && (name + "\"").strip().startsWith("\"");
          name.append(c);
        }
      }
    }
    return new KeyColumns(List.copyOf(names), FolderColumns.of(List.of()));
  }

  private static String unquote(String name, String list) {
    String bare = name.strip();
    if (bare.isEmpty()) {
      throw new TableException("--key " + Names.show(list) + " holds an empty column name");
    }
    return bare.length() >= 2 && bare.startsWith("\"") && bare.endsWith("\"")
        ? bare.substring(1, bare.length() - 1).replace("\"\"", "\"")
        : name;
  }

  /** Returns these keys for an input whose paths have the given columns. */
  public KeyColumns under(FolderColumns inPaths) {
    return new KeyColumns(names, inPaths);
  }

  /** Refuses a key that these columns lack and a partition folder has. */
  public void refuseFolderColumns(List<String> columns, String source) {
    for (String name : names) {
      Optional<String> folder = folders.folderOf(name);
      if (folder.isPresent() && matches(name, columns).length == 0) {
        throw new TableException(
            "the key %s is only in folder names such as %s/, which are not read; write it into the files, or choose among the columns of %s: %s"
                .formatted(Names.show(name), folder.get(), source, Names.show(columns)));
      }
    }
  }

  /** Returns whether each key names one or more of these columns. */
  public boolean allIn(List<String> columns) {
    return names.stream().allMatch(name -> matches(name, columns).length > 0);
  }

  /**
   * Returns the position of each key.
   *
   * @param source the input, as a message should name it
   */
  public int[] positions(List<String> columns, String source) {
    return names.stream().mapToInt(name -> position(name, columns, source)).toArray();
  }

  /** Returns the error message for columns that lack a key. */
  public String missingFrom(List<String> columns, String source) {
    var missing = names.stream().filter(name -> matches(name, columns).length == 0).toList();
    boolean commas = names.size() > 1 && columns.stream().anyMatch(name -> name.contains(","));
    return source
        + " has no column "
        + Names.show(missing)
        + "; its columns are "
        + Names.show(columns)
        + (commas ? "; put a name that holds a comma in double quotes: --key '\"a, b\"'" : "");
  }

  private int position(String name, List<String> columns, String source) {
    int[] found = matches(name, columns);
    if (found.length == 0) {
      throw new TableException(missingFrom(columns, source));
    }
    if (found.length > 1) {
      throw new TableException(
          "%s: the key %s fits column %d (%s) and column %d (%s); choose by position, as in --key '#%d'"
              .formatted(
                  source,
                  Names.show(name),
                  found[0] + 1,
                  Names.show(columns.get(found[0])),
                  found[1] + 1,
                  Names.show(columns.get(found[1])),
                  found[0] + 1));
    }
    return found[0];
  }

  private static int[] matches(String name, List<String> columns) {
    int[] found = where(columns, i -> columns.get(i).equals(name));
    if (found.length == 0) {
      String loose = Names.loose(name);
      found = where(columns, i -> Names.loose(columns.get(i)).equals(loose));
    }
    if (found.length == 0 && POSITION.matcher(name).matches()) {
      int position = Integer.parseInt(name.substring(1)) - 1;
      found = where(columns, i -> i == position);
    }
    return found;
  }

  private static int[] where(List<String> columns, IntPredicate test) {
    return IntStream.range(0, columns.size()).filter(test).toArray();
  }
}
