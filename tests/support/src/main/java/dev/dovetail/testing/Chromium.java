package dev.dovetail.testing;

import java.util.Map;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/**
 * A headless browser that keeps its console, and reaches loopback alone. The caller needs Selenium.
 */
public final class Chromium {
  private Chromium() {}

  public static ChromeDriver start() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(Needs.program("chromium").toFile())
            .addArguments(
                "--headless=new",
                "--no-sandbox",
                "--disable-dev-shm-usage",
                "--window-size=1280,900",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1");
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
    return new ChromeDriver(
        new ChromeDriverService.Builder()
            .usingDriverExecutable(Needs.program("chromedriver").toFile())
            .build(),
        options);
  }
}
