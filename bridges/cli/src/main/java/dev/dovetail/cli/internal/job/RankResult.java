package dev.dovetail.cli.internal.job;

import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RankReport;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * How one rank ended. Its encoding passes only between the processes of one run.
 *
 * @param report null if its engine never started
 * @param failure null on success
 * @param badInput whether the failure is the user's input, found by this rank
 */
record RankResult(@Nullable RankReport report, @Nullable Failure failure, boolean badInput) {
  private static final int LONGEST_TEXT = 20_000;

  static Path file(Path folder, int rank) {
    return folder.resolve("result-" + rank);
  }

  static RankResult read(Path file) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(file)));
    boolean badInput = in.readBoolean();
    Failure failure = null;
    if (in.readBoolean()) {
      Failure.Kind kind = Failure.Kind.valueOf(in.readUTF());
      int rank = in.readInt();
      failure =
          new Failure(kind, rank < 0 ? OptionalInt.empty() : OptionalInt.of(rank), in.readUTF());
    }
    byte[] report = in.readAllBytes();
    return new RankResult(
        report.length == 0 ? null : RankReport.fromBytes(report), failure, badInput);
  }

  void write(Path file) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeBoolean(badInput);
    out.writeBoolean(failure != null);
    if (failure != null) {
      out.writeUTF(failure.kind().name());
      out.writeInt(failure.rank().orElse(-1));
      out.writeUTF(failure.text().substring(0, Math.min(failure.text().length(), LONGEST_TEXT)));
    }
    if (report != null) {
      out.write(report.toBytes());
    }
    Path draft =
        Files.write(file.resolveSibling(file.getFileName() + ".draft"), bytes.toByteArray());
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
