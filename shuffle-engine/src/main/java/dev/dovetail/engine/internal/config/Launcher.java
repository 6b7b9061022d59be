package dev.dovetail.engine.internal.config;

import java.util.Optional;

/**
 * The programs that start ranks, innermost first: Slurm may start mpirun, and either may start
 * torchrun, whose children then inherit the variables of all three.
 */
public enum Launcher {
  DOVETAIL("DOVETAIL_RANK", "DOVETAIL_RANKS"),
  TORCHRUN("RANK", "WORLD_SIZE"),
  OPEN_MPI("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
  MVAPICH("MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"),
  /** MPICH, Intel MPI and others that use the Process Management Interface. */
  PMI("PMI_RANK", "PMI_SIZE"),
  /** Only srun sets the step's count. A batch script has SLURM_NTASKS too, but is one process. */
  SLURM("SLURM_PROCID", "SLURM_STEP_NUM_TASKS");

  final String rankVariable;
  final String ranksVariable;

  Launcher(String rankVariable, String ranksVariable) {
    this.rankVariable = rankVariable;
    this.ranksVariable = ranksVariable;
  }

  /** Returns an id that all ranks of one launch share, and no other launch that runs now. */
  public Optional<String> jobId(Variables variables) {
    return switch (this) {
      case DOVETAIL -> variables.text("DOVETAIL_JOB");
      // The run id is "none" unless the user chose one; the store's port tells such runs apart.
      case TORCHRUN -> joined(variables, "torchrun-", "TORCHELASTIC_RUN_ID", "MASTER_PORT");
      case OPEN_MPI ->
          variables
              .text(rankVariable)
              .flatMap(rank -> variables.text("PMIX_NAMESPACE"))
              .or(() -> variables.text("OMPI_MCA_ess_base_jobid"))
              .map(id -> "mpi-" + id);
      case MVAPICH ->
          variables
              .text(rankVariable)
              .flatMap(rank -> variables.text("MPIRUN_ID"))
              .map(id -> "mvapich-" + id);
      case PMI ->
          variables.text(rankVariable).flatMap(rank -> pmiJobId(variables)).map(id -> "pmi-" + id);
      case SLURM -> joined(variables, "slurm-", "SLURM_JOB_ID", "SLURM_STEP_ID");
    };
  }

  /** Returns how many of its ranks the launcher put on this host, if it says. */
  Optional<Integer> ranksOnHost(Variables variables) {
    return switch (this) {
      case DOVETAIL -> Optional.empty();
      case TORCHRUN -> count(variables, "LOCAL_WORLD_SIZE");
      case OPEN_MPI -> count(variables, "OMPI_COMM_WORLD_LOCAL_SIZE");
      case MVAPICH -> count(variables, "MV2_COMM_WORLD_LOCAL_SIZE");
      case PMI -> count(variables, "MPI_LOCALNRANKS").or(() -> count(variables, "PMI_LOCAL_SIZE"));
      case SLURM -> SlurmTasks.onThisNode(variables);
    };
  }

  private static Optional<String> pmiJobId(Variables variables) {
    return variables
        .text("I_MPI_HYDRA_UUID")
        .or(HydraProxy::controlAddress)
        .or(() -> variables.text("PMI_JOBID"));
  }

  private static Optional<String> joined(
      Variables variables, String prefix, String job, String step) {
    String suffix = variables.text(step).map(id -> "." + id).orElse("");
    return variables.text(job).map(id -> prefix + id + suffix);
  }

  private static Optional<Integer> count(Variables variables, String name) {
    return variables
        .text(name)
        .filter(text -> text.matches("[1-9][0-9]{0,5}"))
        .map(Integer::valueOf);
  }
}
