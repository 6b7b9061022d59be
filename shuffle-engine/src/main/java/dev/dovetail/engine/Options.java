package dev.dovetail.engine;

import dev.dovetail.engine.internal.codec.Codec;
import dev.dovetail.engine.internal.config.Hosts;
import dev.dovetail.engine.internal.config.MonitorAddress;
import dev.dovetail.engine.internal.config.TlsStores;
import dev.dovetail.engine.internal.config.Variables;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one rank's engine, from code or from {@code DOVETAIL_*} variables. Immutable, so
 * any thread may use it; it holds no buffers.
 */
public final class Options {
  private final Builder values;

  private Options(Builder values) {
    this.values = new Builder(values);
  }

  /** Returns the default options. */
  public static Options defaults() {
    return builder().build();
  }

  /** Returns a builder that starts from the defaults. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Returns the defaults, overridden by the {@code DOVETAIL_*} variables that are set.
   *
   * @throws IllegalArgumentException naming the variable whose value is bad
   */
  public static Options fromEnvironment(Map<String, String> environment) {
    return builder().fromEnvironment(environment).build();
  }

  /** Returns a builder that starts from these options. */
  public Builder toBuilder() {
    return new Builder(values);
  }

  /**
   * The off-heap budget of this rank in bytes; if empty, the engine picks a share of the JVM's
   * direct memory.
   */
  public OptionalLong memoryLimit() {
    return values.memoryLimit;
  }

  /** The largest payload of a chunk in bytes; if empty, a sixteenth of the budget. */
  public OptionalInt maxChunkSize() {
    return values.maxChunkSize;
  }

  /** The folder under which chunks spill (default: {@code java.io.tmpdir}). */
  public Path spillDirectory() {
    return values.spillDirectory;
  }

  /** How long an operation may make no progress before it fails (default: 10 minutes). */
  public Duration timeout() {
    return values.timeout;
  }

  /** How long a peer may be silent before it is lost (default: 15 s; never above the timeout). */
  public Duration peerTimeout() {
    return values.peerTimeout.compareTo(values.timeout) < 0 ? values.peerTimeout : values.timeout;
  }

  /** How long the ranks may take to find each other and connect (default: 60 s). */
  public Duration startTimeout() {
    return values.startTimeout;
  }

  /** Whether payloads carry a checksum (default: true). */
  public boolean checksums() {
    return values.checksums;
  }

  /** Whether statistics record; if empty, the engine leaves their flag as it is. */
  public Optional<Boolean> statisticsEnabled() {
    return values.statisticsEnabled;
  }

  /** Whether the engine keeps a profile of its operations (default: true). */
  public boolean profile() {
    return values.profile;
  }

  /** The folder in which each rank leaves its report when it ends, if any. */
  public Optional<Path> profileDirectory() {
    return values.profileDirectory;
  }

  /** The folder in which each rank dumps its flight recorder on failure, if any. */
  public Optional<Path> dumpDirectory() {
    return values.dumpDirectory;
  }

  /**
   * The monitor that this rank reports to from its start on, as {@code http://HOST:PORT}; if any.
   */
  public Optional<String> monitor() {
    return values.monitor;
  }

  Optional<String> monitorToken() {
    return values.monitorToken;
  }

  /** How many ranks share this JVM, and so the default budget (default: 1). */
  public int ranksInJvm() {
    return values.ranksInJvm;
  }

  /** After how many steps all ranks collect garbage together (default: 0, never). */
  public int gcEverySteps() {
    return values.gcEverySteps;
  }

  /** The free share of a rank's heap below which all collect together (default: 0, never). */
  public double gcFreeHeapBelow() {
    return values.gcFreeHeapBelow;
  }

  /** The address on which this rank listens for its peers (default: 127.0.0.1). */
  public String bindHost() {
    return values.bindHost;
  }

  /** The address at which peers reach this rank; if empty, the one it listens on. */
  public Optional<String> advertisedHost() {
    return values.advertisedHost;
  }

  /** Rank r listens on this port plus r (default: 0, any free port). */
  public int port() {
    return values.port;
  }

  /**
   * Whether ranks of one host that both ask for it use shared memory, on Linux (default: false).
   */
  public boolean sharedMemory() {
    return values.sharedMemory;
  }

  /**
   * How this rank compresses what it sends: {@code off} (the default), {@code lz4}, {@code zstd},
   * or {@code auto} for each link while that makes it faster. It needs {@code
   * dovetail-compression}.
   */
  public String compression() {
    return values.compression;
  }

  /** Whether this rank has a TLS context or key store, and so encrypts its connections. */
  public boolean usesTls() {
    return values.tls.isPresent() || values.tlsStores.isSet();
  }

  /** Stores that were named take the place of a context, as variables override code. */
  @Nullable SSLContext loadTls() {
    return values.tlsStores.isSet() ? values.tlsStores.load() : values.tls.orElse(null);
  }

  /** Returns these options with the transport, compression and TLS of a running engine. */
  Options withLinksOf(Options running) {
    if (usesTls() && !running.usesTls()) {
      throw new IllegalArgumentException("a reset cannot turn TLS on: start a new engine with it");
    }
    Builder kept =
        toBuilder().sharedMemory(running.sharedMemory()).compression(running.compression());
    kept.tls = running.values.tls;
    kept.tlsStores = running.values.tlsStores;
    return kept.build();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Options that
        && settings().equals(that.settings())
        && monitorToken().equals(that.monitorToken());
  }

  @Override
  public int hashCode() {
    return settings().hashCode();
  }

  @Override
  public String toString() {
    return "Options" + settings();
  }

  private List<Map.Entry<String, Object>> settings() {
    return List.of(
        Map.entry("memoryLimit", values.memoryLimit),
        Map.entry("maxChunkSize", values.maxChunkSize),
        Map.entry("spillDirectory", values.spillDirectory),
        Map.entry("timeout", values.timeout),
        Map.entry("peerTimeout", values.peerTimeout),
        Map.entry("startTimeout", values.startTimeout),
        Map.entry("checksums", values.checksums),
        Map.entry("statisticsEnabled", values.statisticsEnabled),
        Map.entry("profile", values.profile),
        Map.entry("profileDirectory", values.profileDirectory),
        Map.entry("dumpDirectory", values.dumpDirectory),
        Map.entry("monitor", values.monitor),
        Map.entry("ranksInJvm", values.ranksInJvm),
        Map.entry("gcEverySteps", values.gcEverySteps),
        Map.entry("gcFreeHeapBelow", values.gcFreeHeapBelow),
        Map.entry("bindHost", values.bindHost),
        Map.entry("advertisedHost", values.advertisedHost),
        Map.entry("port", values.port),
        Map.entry("sharedMemory", values.sharedMemory),
        Map.entry("compression", values.compression),
        Map.entry("tls", values.tls),
        Map.entry("tlsStores", values.tlsStores));
  }

  /**
   * Collects options, on one thread at a time. A setter refuses a value that is out of range with
   * an {@link IllegalArgumentException}.
   */
  public static final class Builder {
    private static final int LARGEST_CHUNK_BYTES = 1 << 30;
    // Leaves room to add a timeout to a reading of the nanosecond clock.
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private OptionalLong memoryLimit = OptionalLong.empty();
    private OptionalInt maxChunkSize = OptionalInt.empty();
    private Path spillDirectory = Path.of(System.getProperty("java.io.tmpdir"));
    private Duration timeout = Duration.ofMinutes(10);
    private Duration peerTimeout = Duration.ofSeconds(15);
    private Duration startTimeout = Duration.ofSeconds(60);
    private boolean checksums = true;
    private Optional<Boolean> statisticsEnabled = Optional.empty();
    private boolean profile = true;
    private Optional<Path> profileDirectory = Optional.empty();
    private Optional<Path> dumpDirectory = Optional.empty();
    private Optional<String> monitor = Optional.empty();
    private Optional<String> monitorToken = Optional.empty();
    private int ranksInJvm = 1;
    private int gcEverySteps;
    private double gcFreeHeapBelow;
    private String bindHost = "127.0.0.1";
    private Optional<String> advertisedHost = Optional.empty();
    private int port;
    private boolean sharedMemory;
    private String compression = "off";
    private Optional<SSLContext> tls = Optional.empty();
    private TlsStores tlsStores = TlsStores.NONE;

    private Builder() {}

    private Builder(Builder from) {
      memoryLimit = from.memoryLimit;
      maxChunkSize = from.maxChunkSize;
      spillDirectory = from.spillDirectory;
      timeout = from.timeout;
      peerTimeout = from.peerTimeout;
      startTimeout = from.startTimeout;
      checksums = from.checksums;
      statisticsEnabled = from.statisticsEnabled;
      profile = from.profile;
      profileDirectory = from.profileDirectory;
      dumpDirectory = from.dumpDirectory;
      monitor = from.monitor;
      monitorToken = from.monitorToken;
      ranksInJvm = from.ranksInJvm;
      gcEverySteps = from.gcEverySteps;
      gcFreeHeapBelow = from.gcFreeHeapBelow;
      bindHost = from.bindHost;
      advertisedHost = from.advertisedHost;
      port = from.port;
      sharedMemory = from.sharedMemory;
      compression = from.compression;
      tls = from.tls;
      tlsStores = from.tlsStores;
    }

    /** Overrides each option whose variable is set; an error names the variable. */
    public Builder fromEnvironment(Map<String, String> environment) {
      OptionVariables.apply(environment, this);
      tlsStores = tlsStores.with(new Variables(environment));
      return this;
    }

    /** Sets {@link Options#memoryLimit}. */
    public Builder memoryLimit(long bytes) {
      memoryLimit = OptionalLong.of(within("the memory limit in bytes", bytes, 1, Long.MAX_VALUE));
      return this;
    }

    /** Sets {@link Options#maxChunkSize}. */
    public Builder maxChunkSize(long bytes) {
      maxChunkSize =
          OptionalInt.of((int) within("the largest chunk in bytes", bytes, 1, LARGEST_CHUNK_BYTES));
      return this;
    }

    /** Sets {@link Options#spillDirectory}. */
    public Builder spillDirectory(Path folder) {
      spillDirectory = Objects.requireNonNull(folder);
      return this;
    }

    /** Sets {@link Options#timeout}. */
    public Builder timeout(Duration limit) {
      timeout = positive("the timeout", limit);
      return this;
    }

    /** Sets {@link Options#peerTimeout}. */
    public Builder peerTimeout(Duration limit) {
      peerTimeout = positive("the peer timeout", limit);
      return this;
    }

    /** Sets {@link Options#startTimeout}. */
    public Builder startTimeout(Duration limit) {
      startTimeout = positive("the start timeout", limit);
      return this;
    }

    /** Sets {@link Options#checksums}. */
    public Builder checksums(boolean on) {
      checksums = on;
      return this;
    }

    /** Sets {@link Options#statisticsEnabled}. */
    public Builder statisticsEnabled(boolean on) {
      statisticsEnabled = Optional.of(on);
      return this;
    }

    /** Sets {@link Options#profile}. */
    public Builder profile(boolean on) {
      profile = on;
      return this;
    }

    /** Sets {@link Options#profileDirectory}. */
    public Builder profileDirectory(Path folder) {
      profileDirectory = Optional.of(folder);
      return this;
    }

    /** Sets {@link Options#dumpDirectory}. */
    public Builder dumpDirectory(Path folder) {
      dumpDirectory = Optional.of(folder);
      return this;
    }

    /** Sets {@link Options#monitor}, with {@code https://}, or with or without {@code http://}. */
    public Builder monitor(String address) {
      monitor = Optional.of(MonitorAddress.check(address));
      return this;
    }

    /** Sets the secret that this rank proves to its monitor, in place of the job's token. */
    public Builder monitorToken(String token) {
      if (token.isBlank()) {
        throw new IllegalArgumentException("the monitor's token is blank");
      }
      monitorToken = Optional.of(token.strip());
      return this;
    }

    /** Sets {@link Options#ranksInJvm}. */
    public Builder ranksInJvm(int ranks) {
      ranksInJvm = (int) within("the number of ranks in this JVM", ranks, 1, Integer.MAX_VALUE);
      return this;
    }

    /** Sets {@link Options#gcEverySteps}. */
    public Builder gcEverySteps(int steps) {
      gcEverySteps =
          (int) within("the number of steps between collections", steps, 0, Integer.MAX_VALUE);
      return this;
    }

    /** Sets {@link Options#gcFreeHeapBelow}. */
    public Builder gcFreeHeapBelow(double share) {
      if (!(share >= 0 && share <= 1)) {
        throw new IllegalArgumentException(
            "the free share of the heap must be from 0 to 1, not " + share);
      }
      gcFreeHeapBelow = share;
      return this;
    }

    /** Sets {@link Options#bindHost}. */
    public Builder bindHost(String host) {
      bindHost = Hosts.check(host);
      return this;
    }

    /** Sets {@link Options#advertisedHost}. */
    public Builder advertisedHost(String host) {
      advertisedHost = Optional.of(Hosts.check(host));
      return this;
    }

    /** Sets {@link Options#port}. */
    public Builder port(int first) {
      port = (int) within("the port", first, 0, 65_535);
      return this;
    }

    /** Sets {@link Options#sharedMemory}. */
    public Builder sharedMemory(boolean on) {
      sharedMemory = on;
      return this;
    }

    /** Sets {@link Options#compression}. */
    public Builder compression(String mode) {
      String name = mode.strip().toLowerCase(Locale.ROOT);
      if (!List.of("off", Codec.LZ4, Codec.ZSTD, "auto").contains(name)) {
        throw new IllegalArgumentException("\"" + mode + "\" is not off, lz4, zstd or auto");
      }
      compression = name;
      return this;
    }

    /**
     * Encrypts the connections to other ranks, and to a monitor at an {@code https} address. Each
     * end shows its certificate and checks the other's, but not its host name, so the context
     * should trust only the job's own certificates.
     */
    public Builder tls(SSLContext context) {
      tls = Optional.of(context);
      tlsStores = TlsStores.NONE;
      return this;
    }

    /** Returns the options as they stand; the builder stays usable. */
    public Options build() {
      return new Options(this);
    }

    private static long within(String what, long value, long least, long most) {
      if (value < least || value > most) {
        String bound = value < least ? "at least " + least : "at most " + most;
        throw new IllegalArgumentException(what + " must be " + bound + ", not " + value);
      }
      return value;
    }

    private static Duration positive(String what, Duration value) {
      if (value.isNegative() || value.isZero() || value.compareTo(LONGEST) > 0) {
        throw new IllegalArgumentException(what + " must be above zero and at most 100 years");
      }
      return value;
    }
  }
}
