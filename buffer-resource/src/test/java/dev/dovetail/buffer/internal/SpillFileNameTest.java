package dev.dovetail.buffer.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Under NFS {@code nolock}, another host's live file looks like these: present and unlocked. */
class SpillFileNameTest {
  private static final long NO_PROCESS = Integer.MAX_VALUE;
  private static final String HERE = "1".repeat(16);
  private static final String ELSEWHERE = "2".repeat(16);

  @TempDir Path folder;

  @Test
  void aSweepKeepsUnlockedFilesThatAnotherHostMayBeUsing() throws Exception {
    Path remote = unlocked(new SpillFileName(NO_PROCESS, 1, ELSEWHERE, false).format(1));
    Path withoutHost = unlocked("dovetail-" + NO_PROCESS + "-1-0123456789abcdef.spill");
    Memory.sweep(folder);
    assertThat(remote).exists();
    assertThat(withoutHost).exists();
  }

  @Test
  void inASharedFolderASweepTakesThisHostsFilesOnlyOnceTheProcessIsGone() throws Exception {
    String scope = SpillFileName.ofThisProcess(folder).scope();
    assumeFalse(scope.equals(SpillFileName.UNKNOWN_SCOPE), "this system has no /proc");
    long running = ProcessHandle.current().pid();
    Path dead = unlocked(new SpillFileName(NO_PROCESS, 1, scope, false).format(1));
    Path alive = unlocked(new SpillFileName(running, 1, scope, false).format(2));
    Memory.sweep(folder);
    assertThat(dead).doesNotExist();
    assertThat(alive).exists();
  }

  @Test
  void aMissingLockProvesAnotherScopesWriterDeadOnlyIfBothSeeALocalFileSystem() {
    assertThat(isDead(ELSEWHERE, true, HERE, true)).as("containers of one host").isTrue();
    assertThat(isDead(ELSEWHERE, true, HERE, false)).as("the NFS server writes").isFalse();
    assertThat(isDead(ELSEWHERE, false, HERE, true)).as("the NFS server sweeps").isFalse();
    assertThat(isDead(ELSEWHERE, false, HERE, false)).as("two clients").isFalse();
    String unknown = SpillFileName.UNKNOWN_SCOPE;
    assertThat(isDead(unknown, false, unknown, false)).as("two unknown hosts").isFalse();
  }

  @Test
  void aNameParsesToItsWriter() {
    for (boolean local : new boolean[] {true, false}) {
      SpillFileName writer = new SpillFileName(42, 7, HERE, local);
      assertThat(SpillFileName.parse(writer.format(-1))).isEqualTo(writer);
    }
  }

  private static boolean isDead(
      String writerScope, boolean writerLocal, String sweeperScope, boolean sweeperLocal) {
    return new SpillFileName(NO_PROCESS, 1, writerScope, writerLocal)
        .isDeadIfUnlocked(new SpillFileName(1, 2, sweeperScope, sweeperLocal));
  }

  private Path unlocked(String name) throws IOException {
    byte[] magic = ByteBuffer.allocate(Integer.BYTES).putInt(SpillRecord.MAGIC).array();
    return Files.write(folder.resolve(name), magic);
  }
}
