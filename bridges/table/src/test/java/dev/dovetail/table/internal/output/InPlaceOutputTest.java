package dev.dovetail.table.internal.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InPlaceOutputTest {
  @TempDir Path out;

  private void save(String content, String... names) throws IOException {
    for (String name : names) {
      Files.createDirectories(out.resolve(name).getParent());
      Files.writeString(out.resolve(name), content);
    }
  }

  private void assertHoldsOnly(String content, String... names) {
    assertThat(out.toFile().list()).containsExactlyInAnyOrder(names);
    assertThat(names).allSatisfy(name -> assertThat(out.resolve(name)).hasContent(content));
  }

  @Test
  void committingReplacesAllButHiddenEntriesAndLostAndFound() throws IOException {
    save("old", "part-0", "part-7", ".keep", "lost+found/#12");
    save("new", ".dovetail-1a.partial/part-0");
    new OutputFolder(out, true).commit("1a");
    assertThat(out.toFile().list()).containsExactlyInAnyOrder("part-0", ".keep", "lost+found");
    assertThat(out.resolve("part-0")).hasContent("new");
  }

  @Test
  void aCommitThatFailsPutsTheEarlierFilesBack() throws IOException {
    save("old", "part-0", "part-1");
    assertThatThrownBy(new InPlaceOutput(out, "1a")::commit).isInstanceOf(IOException.class);
    assertHoldsOnly("old", "part-0", "part-1");
  }

  @Test
  void aCommitKilledWhileItMovedTheEarlierFilesIsUndone() throws IOException {
    save("old", ".dovetail-1a.replaced/part-0", "part-1");
    save("new", ".dovetail-1a.partial/part-0");
    new OutputFolder(out, true).cleanUp("1a");
    assertHoldsOnly("old", "part-0", "part-1");
  }

  @Test
  void aCommitKilledAfterThatIsFinished() throws IOException {
    save("old", ".dovetail-1a.replaced/part-0", ".dovetail-1a.replaced/part-7");
    save("new", ".dovetail-1a.complete/part-0", "part-1");
    new OutputFolder(out, true).cleanUp("1a");
    assertHoldsOnly("new", "part-0", "part-1");
  }
}
