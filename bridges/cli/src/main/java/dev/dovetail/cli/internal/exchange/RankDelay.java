package dev.dovetail.cli.internal.exchange;

import dev.dovetail.cli.internal.input.Units;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** How long one rank sleeps before each measured call. */
record RankDelay(int rank, Duration time) {
  /** Reads {@code RANK=D}. */
  static final class Converter implements ITypeConverter<RankDelay> {
    @Override
    public RankDelay convert(String text) {
      String[] parts = text.split("=", -1);
      if (parts.length != 2) {
        throw new TypeConversionException("\"" + text + "\" is not RANK=DURATION, like 2=500ms");
      }
      return new RankDelay(new Units.Count().convert(parts[0]), Units.duration(parts[1]));
    }
  }
}
