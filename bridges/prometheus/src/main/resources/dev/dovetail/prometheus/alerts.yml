# The rules assume a scrape at least every 30 s.
#
# A missed scrape ends a series until the next one, so values are read with last_over_time().
# increase() sees neither a counter's first value nor a rise during a long gap. So the rules on rare
# events also match a counter above zero, unless the same run had that value five minutes ago.
# A Pushgateway repeats a job's last levels for ever, so the rules on levels skip old pushes.
groups:
  - name: dovetail
    rules:
      # Ranks whose counters come from another run than five minutes ago. Statistics that were
      # pushed without an engine have no id, so there each push counts as a run.
      - record: dovetail:new_run
        expr: |
          last_over_time(dovetail_statistics_id[5m]) != last_over_time(dovetail_statistics_id[1h] offset 5m)
          or
          last_over_time(push_time_seconds[5m]) != last_over_time(push_time_seconds[1h] offset 5m)
          unless last_over_time(dovetail_statistics_id[5m])

      # A monitor repeats the last levels of a rank that has gone.
      - record: dovetail:rank_gone
        expr: max without (state) (last_over_time(dovetail_rank_state{state=~"lost|ended"}[2m])) == 1
      - alert: DovetailOperationStuck
        expr: |
          last_over_time(dovetail_oldest_operation_age_seconds[2m]) > 120
          unless ignoring (peer, overflow) rate(dovetail_peer_send_bytes_total[2m]) > 0
          unless ignoring (peer, overflow) rate(dovetail_peer_recv_bytes_total[2m]) > 0
          unless rate(dovetail_shuffle_payload_local_bytes_sum[2m]) > 0
          unless time() - last_over_time(push_time_seconds[2m]) > 60
          unless dovetail:rank_gone
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: Rank {{ $labels.rank }} has an operation open for {{ $value | humanizeDuration }} and moves no data
          description: http://{{ $labels.instance }}/flight names the operation.

      - alert: DovetailOperationsFailed
        expr: |
          sum without (outcome) (
            increase(dovetail_operations_total{outcome="failed"}[5m]) > 0
            or
            last_over_time(dovetail_operations_total{outcome="failed"}[5m]) > 0
            unless (
              last_over_time(dovetail_operations_total{outcome="failed"}[5m])
              == last_over_time(dovetail_operations_total{outcome="failed"}[1h] offset 5m)
              unless ignoring (kind, outcome) dovetail:new_run
            )
          )
        labels:
          severity: warning
        annotations:
          summary: Operations of kind {{ $labels.kind }} failed on rank {{ $labels.rank }}
          description: http://{{ $labels.instance }}/flight has the first cause and the rank at fault.

      - alert: DovetailPeerLost
        expr: |
          increase(dovetail_lost_peer_total[5m]) > 0
          or
          last_over_time(dovetail_lost_peer_total[5m]) > 0
          unless (
            last_over_time(dovetail_lost_peer_total[5m])
            == last_over_time(dovetail_lost_peer_total[1h] offset 5m)
            unless ignoring (peer) dovetail:new_run
          )
        labels:
          severity: critical
        annotations:
          summary: Rank {{ $labels.rank }} lost rank {{ $labels.peer }}
          description: Rank {{ $labels.peer }} was killed, hangs or is cut off. The survivors need a new engine.
      # This and the next need a monitor. They last 15 minutes, also if the monitor goes with its job.
      - alert: DovetailRankLost
        expr: |
          max without (state) (
            last_over_time(dovetail_rank_state{state="lost"}[15m]) == 1
            unless last_over_time(dovetail_rank_state{state="lost"}[2m] offset 15m) == 1
          )
        labels:
          severity: critical
        annotations:
          summary: Rank {{ $labels.rank }} of job {{ $labels.dovetail_job }} is lost
          description: It was killed, hangs or is cut off. http://{{ $labels.instance }}/ has its last state.
      - alert: DovetailJobFailed
        expr: |
          last_over_time(dovetail_job_failed[15m]) unless last_over_time(dovetail_job_failed[2m] offset 15m)
        labels:
          severity: critical
        annotations:
          summary: "Job {{ $labels.dovetail_job }} failed{{ with $labels.peer }} because of rank {{ . }}{{ end }}: {{ $labels.kind }}"
          description: http://{{ $labels.instance }}/ has the cause.
      # A rank that ends cleanly shows 0 in its last scrape. One that was only detached leaves a
      # target that is still up.
      - alert: DovetailRankVanished
        expr: |
          last_over_time(dovetail_rank_running[15m]) == 1
          unless dovetail_rank_running
          unless on (cluster, namespace, job, instance) up == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: Rank {{ $labels.rank }} stopped answering while it was running
          description: The process at {{ $labels.instance }} was killed, hangs or cannot be reached.

      - alert: DovetailMemoryPressure
        expr: |
          (
            (last_over_time(dovetail_memory_used_bytes[2m]) + last_over_time(dovetail_memory_reserved_bytes[2m]))
            / last_over_time(dovetail_memory_limit_bytes[2m]) > 0.8
            or
            sum without (stage) (rate(dovetail_memory_wait_seconds_sum[2m])) > 0.25
          )
          unless time() - last_over_time(push_time_seconds[2m]) > 60
          unless dovetail:rank_gone
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Rank {{ $labels.rank }} is short of off-heap memory
          description: Raise the memory limit, or release extracted chunks sooner.

      - alert: DovetailMoreThanOneStatistics
        expr: |
          last_over_time(dovetail_statistics_instances[2m]) > 1
          unless time() - last_over_time(push_time_seconds[2m]) > 300
        labels:
          severity: critical
        annotations:
          summary: Rank {{ $labels.rank }} records into {{ $value }} Statistics objects
          description: Its figures are incomplete. http://{{ $labels.instance }}/audit shows the stray component.

      # "peer" is the rank at fault, whichever rank reports it. If other labels than cluster,
      # namespace, job and dovetail_job tell your jobs apart, add them to the list.
      - alert: DovetailRankSlowsTheJob
        expr: sum by (cluster, namespace, job, dovetail_job, peer, cause) (rate(dovetail_verdict_blame_seconds_total[5m])) > 0.1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Rank {{ $labels.peer }} holds up the job: {{ $labels.cause }}"
          description: It costs {{ $value | printf "%.2f" }} s of waiting a second, over all ranks.
