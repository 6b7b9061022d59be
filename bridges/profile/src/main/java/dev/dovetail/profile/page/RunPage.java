package dev.dovetail.profile.page;

import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.format.AtomicFile;
import dev.dovetail.profile.page.internal.Html;
import dev.dovetail.profile.page.internal.RunSections;
import java.io.IOException;
import java.nio.file.Path;

/** A run as one page, which has no script and loads nothing. Any thread may call it. */
public final class RunPage {

  private RunPage() {}

  /** Saves the page, whole or not at all. */
  public static void write(RunReport run, String title, Path file) throws IOException {
    AtomicFile.write(file, html(run, title));
  }

  /** Returns the page. The title and all names in the run are shown as text. */
  public static String html(RunReport run, String title) {
    Html html = new Html(title);
    RunSections.drawAll(html, run);
    return html.finish();
  }
}
