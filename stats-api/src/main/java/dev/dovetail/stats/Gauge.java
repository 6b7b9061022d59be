package dev.dovetail.stats;

/** A handle that holds a level, which clearing leaves alone. Any thread may call it. */
public final class Gauge {
  private final GaugeSeries series;

  Gauge(GaugeSeries series) {
    this.series = series;
  }

  /** Sets the level, which may be negative. While disabled, it shows only once enabled again. */
  public void set(long value) {
    series.set(value);
  }
}
