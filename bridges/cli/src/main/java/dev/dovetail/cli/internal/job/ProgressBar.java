package dev.dovetail.cli.internal.job;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.Locale;
import picocli.CommandLine.Model.CommandSpec;

/** One line that is redrawn in place, and wiped when the run ends. */
final class ProgressBar implements AutoCloseable {
  private static final int WIDTH = 30;
  private static final long SECOND_NANOS = 1_000_000_000;

  private final PrintWriter terminal;
  private final String name;
  private final long startNanos = System.nanoTime();
  private String shown = "";

  /** The start script says whether stderr is a terminal, which Java cannot tell. */
  ProgressBar(CommandSpec spec) {
    boolean isTerminal = Boolean.getBoolean("dovetail.terminal");
    terminal = isTerminal ? spec.commandLine().getErr() : new PrintWriter(Writer.nullWriter());
    name = spec.name();
  }

  void show(double share) {
    int filled = (int) (share * WIDTH);
    draw(
        String.format(
            Locale.ROOT,
            "%s [%s%s] %3d%% %d s",
            name,
            "#".repeat(filled),
            ".".repeat(WIDTH - filled),
            (int) (share * 100),
            (System.nanoTime() - startNanos) / SECOND_NANOS));
  }

  @Override
  public void close() {
    draw(" ".repeat(shown.length()));
  }

  // The cursor rests at the start of the line, so that a rank's warning overwrites the bar.
  private void draw(String line) {
    if (!line.equals(shown)) {
      shown = line;
      terminal.print(line + "\r");
      terminal.flush();
    }
  }
}
