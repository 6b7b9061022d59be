package dev.dovetail.cli.internal.launch;

import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.rendezvous.Rendezvous;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One new job: its id, its secret token, its rendezvous, and a folder only we can read. */
public final class Launch implements AutoCloseable {
  /** The most ranks that one command starts on one machine. */
  private static final int MOST_RANKS = 256;

  private static final Duration SWEEP_LIMIT = Duration.ofSeconds(1);

  private final String id = randomHex(8);
  private final String token = randomHex(32);
  private final Path folder;
  private final String rendezvous;
  private final Watchdog watchdog;

  /**
   * Makes the folder and starts the watchdog.
   *
   * @param rendezvous a folder or a URL; if null, {@code DOVETAIL_RENDEZVOUS} or the private folder
   */
  public Launch(@Nullable String rendezvous) throws IOException {
    String asked = chosen(rendezvous);
    folder = Files.createTempDirectory("dovetail-launch-");
    this.rendezvous =
        asked.isBlank() ? Files.createDirectory(folder.resolve("rendezvous")).toString() : asked;
    watchdog = new Watchdog(folder);
  }

  /** Returns the rendezvous that the option or else the variable names, checked; or nothing. */
  public static String chosen(@Nullable String option) {
    String asked =
        option != null ? option : System.getenv().getOrDefault("DOVETAIL_RENDEZVOUS", "");
    return asked.isBlank() ? "" : checked(asked);
  }

  /** Refuses a rank count that is too high for one machine, and probably a typo. */
  public static void requireLocal(int ranks) {
    if (ranks > MOST_RANKS) {
      throw new BadInput(
          ranks
              + " ranks are more than the "
              + MOST_RANKS
              + " that dovetail starts on one machine; use mpirun or srun");
    }
  }

  /** Returns so many secure random bytes, in hex. */
  public static String randomHex(int bytes) {
    byte[] random = new byte[bytes];
    new SecureRandom().nextBytes(random);
    return HexFormat.of().formatHex(random);
  }

  /** Returns the job's id. */
  public String id() {
    return id;
  }

  /** Returns the private folder, which goes when this is closed. */
  public Path folder() {
    return folder;
  }

  /** Returns the watchdog, which should be told of every process of the job. */
  public Watchdog watchdog() {
    return watchdog;
  }

  /** Returns the variables that all ranks share. The token travels nowhere else. */
  public Map<String, String> variables() {
    return Map.of("DOVETAIL_JOB", id, "DOVETAIL_TOKEN", token, "DOVETAIL_RENDEZVOUS", rendezvous);
  }

  /** Returns the variables of one rank. */
  public Map<String, String> variables(int rank, int ranks) {
    Map<String, String> variables = new HashMap<>(variables());
    variables.put("DOVETAIL_RANK", Integer.toString(rank));
    variables.put("DOVETAIL_RANKS", Integer.toString(ranks));
    return variables;
  }

  /**
   * Removes the spill files and rendezvous entries of ranks that were killed before they could.
   * Call it after a failure, once the ranks have ended.
   */
  public void cleanUp(int ranks, Path spillFolder) {
    Memory.sweep(spillFolder);
    Rendezvous place = Rendezvous.of(rendezvous);
    for (int rank = 0; rank < ranks; rank++) {
      // Closing removes only an entry of one's own, so first take the dead rank's place.
      try (Rendezvous.Meeting meeting = place.join(id, rank, ranks, SWEEP_LIMIT)) {
        meeting.publish("");
      } catch (IOException unreachable) {
        return;
      }
    }
  }

  /** Removes the private folder. Call it once its ranks have ended. */
  @Override
  public void close() throws IOException {
    try (watchdog) {
      Folders.delete(folder);
    }
  }

  private static String checked(String rendezvous) {
    try {
      var unused = Rendezvous.of(rendezvous);
    } catch (IllegalArgumentException e) {
      throw new BadInput("--rendezvous: " + ErrorText.describe(e), e);
    }
    if (rendezvous.contains(":/")) {
      return rendezvous;
    }
    Folders.requireWritable("--rendezvous", Path.of(rendezvous));
    return Path.of(rendezvous).toAbsolutePath().toString();
  }
}
