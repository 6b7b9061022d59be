package dev.dovetail.engine;

import dev.dovetail.engine.internal.channel.JoinRequest;
import dev.dovetail.engine.internal.config.Identity;
import dev.dovetail.engine.internal.config.JobEnvironment;
import dev.dovetail.rendezvous.Rendezvous;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the code has said about a rank's job. Null leaves a setting to the environment. */
record JobSettings(
    @Nullable Identity identity,
    @Nullable Rendezvous rendezvous,
    @Nullable String jobId,
    @Nullable String token) {

  JoinRequest toRequest(Map<String, String> environment, Options options, Statistics statistics) {
    Identity self =
        identity != null
            ? identity
            : Identity.fromEnvironment(environment).orElse(new Identity(0, 1));
    JobEnvironment job = JobEnvironment.of(environment);
    Rendezvous place =
        rendezvous != null || self.ranks() == 1
            ? rendezvous
            : job.rendezvous().map(uri -> Rendezvous.of(uri, environment)).orElse(null);
    return new JoinRequest(
        self.rank(),
        self.ranks(),
        jobId != null ? jobId : job.jobId().orElse("default"),
        token != null ? token : job.token().orElse(null),
        place,
        options.bindHost(),
        options.advertisedHost(),
        options.port(),
        options.startTimeout(),
        statistics.counter(Catalogue.STRANGERS_DROPPED)::increment,
        Transports.features(options));
  }

  /** Leaves out the token. */
  @Override
  public String toString() {
    return "JobSettings[" + identity + ", job " + jobId + ", " + rendezvous + "]";
  }
}
