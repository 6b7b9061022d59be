package dev.dovetail.rendezvous;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.UserPrincipal;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One rank's file in a rendezvous folder, and its view of the others'. */
final class FileMeeting implements Rendezvous.Meeting {
  private static final int MAX_ENTRY_BYTES = 4096;
  private static final int WRITE_ATTEMPTS = 3;

  private final Path folder;
  private final String prefix;
  private final Path file;
  private @Nullable String published;
  private @Nullable UserPrincipal user;

  FileMeeting(Path folder, String prefix, int rank) {
    this.folder = folder;
    this.prefix = prefix;
    this.file = folder.resolve(prefix + rank);
  }

  @Override
  public void publish(String entry) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        write(entry);
        return;
      } catch (NoSuchFileException folderDeletedMeanwhile) {
        if (attempt == WRITE_ATTEMPTS) {
          throw unusable("it cannot be made, or keeps being deleted", folderDeletedMeanwhile);
        }
      } catch (FileAlreadyExistsException e) {
        throw unusable(e.getFile() + " is not a folder", e);
      } catch (AccessDeniedException e) {
        throw unusable("permission denied", e);
      } catch (IOException e) {
        throw unusable(String.valueOf(e.getMessage()), e);
      }
    }
  }

  private void write(String entry) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    // A temporary file is created readable by its owner alone.
    Path draft = Files.createTempFile(folder, prefix, ".tmp");
    try {
      Files.writeString(draft, entry, ISO_8859_1, StandardOpenOption.WRITE);
      user = Files.getOwner(draft);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      published = entry;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  @Override
  public Map<Integer, String> read(Set<Integer> ranks) throws IOException {
    Map<String, Integer> wanted = new HashMap<>();
    for (int rank : ranks) {
      wanted.put(prefix + rank, rank);
    }
    Map<Integer, String> found = new HashMap<>();
    // A listing, because a network file system remembers for long that a name was missing.
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
      for (Path path : listing) {
        Integer rank = wanted.get(path.getFileName().toString());
        if (rank != null) {
          entry(path).ifPresent(entry -> found.put(rank, entry));
        }
      }
    } catch (NoSuchFileException | DirectoryIteratorException folderDeleted) {
      return Map.of();
    } catch (AccessDeniedException e) {
      throw unusable("permission to list it is denied", e);
    }
    return found;
  }

  /** Reads an entry, unless it is gone, is no plain file, or could be another user's forgery. */
  private Optional<String> entry(Path path) {
    try {
      if (!Files.isRegularFile(path, NOFOLLOW_LINKS)
          || !Files.getOwner(path, NOFOLLOW_LINKS).equals(user)) {
        return Optional.empty();
      }
      try (InputStream in = Files.newInputStream(path, NOFOLLOW_LINKS)) {
        return Optional.of(new String(in.readNBytes(MAX_ENTRY_BYTES), ISO_8859_1));
      }
    } catch (IOException replacedMeanwhile) {
      return Optional.empty();
    }
  }

  @Override
  public void close() throws IOException {
    if (published != null && entry(file).equals(Optional.of(published))) {
      Files.deleteIfExists(file);
    }
  }

  private IOException unusable(String reason, IOException cause) {
    return new IOException("cannot use " + folder + " as the rendezvous folder: " + reason, cause);
  }
}
