package dev.dovetail.monitor;

import static dev.dovetail.monitor.Watched.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.testing.Chromium;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.logging.LogType;

class LivePageTest {
  private static final String HOSTILE = "</script><b>\"x\"";

  private ChromeDriver browser;

  @BeforeEach
  void startChromium() {
    browser = Chromium.start();
  }

  @AfterEach
  void quit() {
    if (browser != null) {
      browser.quit();
    }
  }

  /** Reads in one step, since the page replaces its elements. */
  private void awaitText(String selector, String... parts) {
    eventually(
        () ->
            assertThat(
                    (String)
                        browser.executeScript(
                            "return document.querySelector(arguments[0])?.textContent ?? ''",
                            selector))
                .contains(parts));
  }

  @Test
  void thePageFollowsAJobFromHealthyToStalledToFailedWithNoReload() throws Exception {
    try (Monitor monitor = Monitor.builder().start()) {
      browser.get(monitor.address());
      browser.executeScript("window.loadedOnce = true");
      awaitText("#now", "No rank has reported yet");
      try (Watched job = new Watched(monitor.address(), 4)) {
        job.engines.forEach(engine -> engine.context().query(HOSTILE));
        job.shuffle(HOSTILE, 1024);
        awaitText("#now.running", "No rank is held up now");
        awaitText("#traffic", "1 KiB");
        awaitText("#recent", HOSTILE, "running on 4 ranks");
        awaitText("#timeline", "rank 3");

        job.engines.subList(0, 3).forEach(engine -> engine.context().barrier(HOSTILE));
        awaitText(
            "#now.stalled",
            "Rank 3 (127.0.0.1) has held up barrier \"" + HOSTILE,
            "Ranks 0-2 wait for rank 3",
            "thePageFollowsAJob");

        job.engines.get(3).abort(new IllegalStateException(HOSTILE));
        awaitText("#now.failed", "The job failed: rank 3", HOSTILE);
      }
      browser.manage().window().setSize(new Dimension(390, 800));

      assertThat(browser.executeScript("return window.loadedOnce")).isEqualTo(true);
      assertThat(
              browser.executeScript(
                  "return document.querySelectorAll('b, body script, [src]').length"))
          .isEqualTo(0L);
      assertThat(browser.executeScript("return document.documentElement.scrollWidth <= innerWidth"))
          .isEqualTo(true);
      assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    }
    eventually(
        () ->
            assertThat(browser.executeScript("return document.getElementById('offline').hidden"))
                .isEqualTo(false));
  }
}
