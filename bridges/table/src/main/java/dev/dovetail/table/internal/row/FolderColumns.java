package dev.dovetail.table.internal.row;

import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The columns that partition folders such as {@code year=2025/} name in the inputs' paths. Their
 * values are not read.
 *
 * @param folders each column, with the name of the first folder that has it
 */
public record FolderColumns(Map<String, String> folders) {

  public static FolderColumns of(List<Path> files) {
    var folders = new LinkedHashMap<String, String>();
    for (Path file : files) {
      Path path = file.normalize();
      for (int i = 0; i < path.getNameCount() - 1; i++) {
        String folder = path.getName(i).toString();
        int equals = folder.indexOf('=');
        if (equals > 0) {
          folders.putIfAbsent(folder.substring(0, equals), folder);
        }
      }
    }
    return new FolderColumns(Collections.unmodifiableMap(folders));
  }

  public boolean isEmpty() {
    return folders.isEmpty();
  }

  /** Returns a line that names those which the files' own columns lack, if there are any. */
  public Optional<String> note(List<String> columns) {
    Set<String> own = columns.stream().map(Names::loose).collect(Collectors.toSet());
    List<String> lost =
        folders.keySet().stream().filter(name -> !own.contains(Names.loose(name))).toList();
    if (lost.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "folder names such as %s/ are not read, so the output lacks the column%s %s"
            .formatted(folders.get(lost.get(0)), lost.size() > 1 ? "s" : "", Names.show(lost)));
  }

  /** Returns the name of a folder that has this column. */
  Optional<String> folderOf(String column) {
    return folders.entrySet().stream()
        .filter(entry -> Names.loose(entry.getKey()).equals(Names.loose(column)))
        .map(Map.Entry::getValue)
        .findFirst();
  }
}
