/* The peer of `dovetail exchange`: exchange BYTES WARMUP CALLS.
 * In each call, one MPI_Alltoallv sends BYTES from each rank to every other, and the rank
 * reads all that came. Prints the slowest rank's seconds. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int bytes = atoi(argv[1]), warmup = atoi(argv[2]), calls = atoi(argv[3]);

  size_t all = (size_t)bytes * ranks;
  char *out = memset(malloc(all), 1, all), *in = memset(malloc(all), 2, all);
  int *counts = calloc(ranks, sizeof(int)), *offsets = calloc(ranks, sizeof(int));
  for (int peer = 0; peer < ranks; peer++) {
    counts[peer] = peer == rank ? 0 : bytes;
    offsets[peer] = peer * bytes;
  }

  volatile long read = 0;
  double began = 0;
  for (int call = -warmup; call < calls; call++) {
    if (call == 0) {
      MPI_Barrier(MPI_COMM_WORLD);
      began = MPI_Wtime();
    }
    MPI_Alltoallv(out, counts, offsets, MPI_BYTE, in, counts, offsets, MPI_BYTE, MPI_COMM_WORLD);
    for (int peer = 0; peer < ranks; peer++) {
      const long *words = (const long *)(in + offsets[peer]);
      long sum = 0;
      for (size_t i = 0, count = counts[peer] / sizeof(long); i < count; i++) {
        sum += words[i];
      }
      read += sum;
    }
  }

  double seconds = MPI_Wtime() - began, slowest;
  MPI_Reduce(&seconds, &slowest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    printf("\"seconds\": %.9f\n", slowest);
  }
  MPI_Finalize();
  return 0;
}
