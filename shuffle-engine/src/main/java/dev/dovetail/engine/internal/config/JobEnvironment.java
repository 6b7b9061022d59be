package dev.dovetail.engine.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** What the environment says about the job as a whole. */
public record JobEnvironment(
    Optional<String> jobId, Optional<String> token, Optional<String> rendezvous) {
  private static final int MAX_TOKEN_BYTES = 4096;

  /**
   * Reads the job's variables.
   *
   * @throws IllegalArgumentException naming the variable that is bad
   */
  public static JobEnvironment of(Map<String, String> environment) {
    Variables variables = new Variables(environment);
    Optional<String> jobId = Optional.empty();
    for (Launcher launcher : Launcher.values()) {
      jobId = jobId.or(() -> launcher.jobId(variables));
    }
    // The variable wins, so that a launcher's fresh token overrides a file that its ranks inherit.
    Optional<String> token =
        variables
            .text("DOVETAIL_TOKEN")
            .map(String::strip)
            .or(() -> variables.parse("DOVETAIL_TOKEN_FILE", JobEnvironment::readToken));
    return new JobEnvironment(jobId, token, variables.text("DOVETAIL_RENDEZVOUS"));
  }

  private static String readToken(String name) {
    Path file = Path.of(name);
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_TOKEN_BYTES + 1);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          file + (Files.exists(file) ? " cannot be read as a file" : " does not exist"), e);
    }
    String token = new String(bytes, UTF_8).strip();
    if (token.isEmpty() || bytes.length > MAX_TOKEN_BYTES) {
      throw new IllegalArgumentException(
          file + " must hold a token of 1 to " + MAX_TOKEN_BYTES + " bytes");
    }
    return token;
  }

  /** Shows neither the token nor a password in the rendezvous address. */
  @Override
  public String toString() {
    return "JobEnvironment[jobId=%s, token=%s, rendezvous=%s]"
        .formatted(
            jobId.orElse("none"),
            token.isPresent() ? "hidden" : "none",
            rendezvous.map(uri -> uri.replaceFirst("(?s)(:/+).*@", "$1")).orElse("none"));
  }
}
