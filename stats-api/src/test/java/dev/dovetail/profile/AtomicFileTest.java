package dev.dovetail.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.profile.internal.format.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
  @Test
  void theDraftLiesBesideALinksTargetWhichMayBeOnAnotherFileSystem(
      @TempDir Path links, @TempDir Path targets) throws IOException {
    Path target = Files.writeString(targets.resolve("report"), "old");
    Path link = Files.createSymbolicLink(links.resolve("latest"), target);

    AtomicFile.write(
        link,
        out -> {
          assertThat(targets).isDirectoryContaining("glob:**/.dovetail-*");
          out.write("new");
        });

    assertThat(link).isSymbolicLink();
    assertThat(target).hasContent("new");
    assertThat(targets).isDirectoryNotContaining("glob:**/.dovetail-*");
  }
}
