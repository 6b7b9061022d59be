# Run by promtool beside a copy of alerts.yml. In each test only the series that should fire does.
rule_files: [alerts.yml]
evaluation_interval: 30s

tests:
  - name: an old operation is stuck only while no payload moves
    interval: 30s
    input_series:
      - {series: 'dovetail_oldest_operation_age_seconds{instance="a:1",rank="0"}', values: 0+30x10}
      - {series: 'dovetail_peer_send_bytes_total{instance="a:1",rank="0",peer="1"}', values: 7+0x10}
      - {series: 'dovetail_oldest_operation_age_seconds{instance="a:1",rank="1"}', values: 0+30x10}
      - {series: 'dovetail_peer_send_bytes_total{instance="a:1",rank="1",peer="0"}', values: 0+9x10}
      - {series: 'dovetail_peer_send_bytes_total{instance="a:1",rank="1",peer="2"}', values: 0+9x10}
      - {series: 'dovetail_oldest_operation_age_seconds{instance="a:1",rank="2"}', values: 0+30x10}
      - {series: 'dovetail_peer_recv_bytes_total{instance="a:1",rank="2",peer="1"}', values: 0+9x10}
      - {series: 'dovetail_oldest_operation_age_seconds{instance="a:1",rank="3"}', values: 0+30x10}
      - {series: 'dovetail_shuffle_payload_local_bytes_sum{instance="a:1",rank="3"}', values: 0+9x10}
      - {series: 'dovetail_oldest_operation_age_seconds{instance="a:1",rank="4"}', values: 5+0x10}
    alert_rule_test:
      - {eval_time: 3m, alertname: DovetailOperationStuck}
      - eval_time: 4m
        alertname: DovetailOperationStuck
        exp_alerts:
          - exp_labels: {severity: warning, instance: "a:1", rank: "0"}
            exp_annotations:
              summary: Rank 0 has an operation open for 4m 0s and moves no data
              description: http://a:1/flight names the operation.

  - name: a failure fires, also as the first value of its series, and then clears
    interval: 1m
    input_series:
      - {series: 'dovetail_operations_total{instance="a:1",rank="0",kind="shuffle",outcome="failed"}', values: 0x9 1x20}
      - {series: 'dovetail_operations_total{instance="a:1",rank="1",kind="barrier",outcome="failed"}', values: _x10 1x20}
      - {series: 'dovetail_operations_total{instance="a:1",rank="2",kind="shuffle",outcome="cancelled"}', values: 0+1x30}
    alert_rule_test:
      - {eval_time: 9m, alertname: DovetailOperationsFailed}
      - eval_time: 11m
        alertname: DovetailOperationsFailed
        exp_alerts:
          - exp_labels: {severity: warning, instance: "a:1", rank: "0", kind: shuffle}
            exp_annotations:
              summary: Operations of kind shuffle failed on rank 0
              description: http://a:1/flight has the first cause and the rank at fault.
          - exp_labels: {severity: warning, instance: "a:1", rank: "1", kind: barrier}
            exp_annotations:
              summary: Operations of kind barrier failed on rank 1
              description: http://a:1/flight has the first cause and the rank at fault.
      - {eval_time: 17m, alertname: DovetailOperationsFailed}

  - name: a lost peer fires, also before the first scrape, and then clears
    interval: 1m
    input_series:
      - {series: 'dovetail_lost_peer_total{instance="a:1",rank="0",peer="7"}', values: 0x9 1x20}
      - {series: 'dovetail_lost_peer_total{instance="a:1",rank="1",peer="7"}', values: _x10 1x20}
      - {series: 'dovetail_lost_peer_total{instance="a:1",rank="2",peer="7"}', values: 0x30}
    alert_rule_test:
      - {eval_time: 9m, alertname: DovetailPeerLost}
      - eval_time: 11m
        alertname: DovetailPeerLost
        exp_alerts:
          - exp_labels: {severity: critical, instance: "a:1", rank: "0", peer: "7"}
            exp_annotations:
              summary: Rank 0 lost rank 7
              description: Rank 7 was killed, hangs or is cut off. The survivors need a new engine.
          - exp_labels: {severity: critical, instance: "a:1", rank: "1", peer: "7"}
            exp_annotations:
              summary: Rank 1 lost rank 7
              description: Rank 7 was killed, hangs or is cut off. The survivors need a new engine.
      - {eval_time: 17m, alertname: DovetailPeerLost}

  - name: memory pressure is a full budget or long waits, but not a spike
    interval: 1m
    input_series:
      - {series: 'dovetail_memory_used_bytes{rank="0"}', values: 90x10}
      - {series: 'dovetail_memory_reserved_bytes{rank="0"}', values: 0x10}
      - {series: 'dovetail_memory_limit_bytes{rank="0"}', values: 100x10}
      - {series: 'dovetail_memory_wait_seconds_sum{rank="1",stage="allocate"}', values: 0+30x10}
      - {series: 'dovetail_memory_used_bytes{rank="2"}', values: 10x5 99x4}
      - {series: 'dovetail_memory_reserved_bytes{rank="2"}', values: 0x10}
      - {series: 'dovetail_memory_limit_bytes{rank="2"}', values: 100x10}
      - {series: 'dovetail_memory_wait_seconds_sum{rank="2",stage="allocate"}', values: 0+1x10}
    alert_rule_test:
      - eval_time: 8m
        alertname: DovetailMemoryPressure
        exp_alerts:
          - exp_labels: {severity: warning, rank: "0"}
            exp_annotations:
              summary: Rank 0 is short of off-heap memory
              description: Raise the memory limit, or release extracted chunks sooner.
          - exp_labels: {severity: warning, rank: "1"}
            exp_annotations:
              summary: Rank 1 is short of off-heap memory
              description: Raise the memory limit, or release extracted chunks sooner.

  - name: a second Statistics fires at once
    interval: 1m
    input_series:
      - {series: 'dovetail_statistics_instances{instance="a:1",rank="0"}', values: 1 1 2}
      - {series: 'dovetail_statistics_instances{instance="a:1",rank="1"}', values: 1 1 1}
    alert_rule_test:
      - {eval_time: 1m, alertname: DovetailMoreThanOneStatistics}
      - eval_time: 2m
        alertname: DovetailMoreThanOneStatistics
        exp_alerts:
          - exp_labels: {severity: critical, instance: "a:1", rank: "0"}
            exp_annotations:
              summary: Rank 0 records into 2 Statistics objects
              description: Its figures are incomplete. http://a:1/audit shows the stray component.

  - name: the verdict fires once, for the cause and not for its victims
    interval: 1m
    input_series:
      - {series: 'dovetail_verdict_blame_seconds_total{job="j",instance="a:1",rank="0",peer="2",cause="gc"}', values: 0+12x15}
      - {series: 'dovetail_verdict_blame_seconds_total{job="j",instance="b:1",rank="1",peer="2",cause="gc"}', values: 0+18x15}
      - {series: 'dovetail_verdict_blame_seconds_total{job="j",instance="b:1",rank="1",peer="3",cause="skew"}', values: 0+1x15}
    alert_rule_test:
      - eval_time: 12m
        alertname: DovetailRankSlowsTheJob
        exp_alerts:
          - exp_labels: {severity: warning, job: j, peer: "2", cause: gc}
            exp_annotations:
              summary: "Rank 2 holds up the job: gc"
              description: It costs 0.50 s of waiting a second, over all ranks.

  - name: reserved memory counts as pressure
    interval: 1m
    input_series:
      - {series: 'dovetail_memory_used_bytes{rank="0"}', values: 10x10}
      - {series: 'dovetail_memory_reserved_bytes{rank="0"}', values: 80x10}
      - {series: 'dovetail_memory_limit_bytes{rank="0"}', values: 100x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: [{labels: '{alertname="DovetailMemoryPressure"}', value: 1}]

  - name: a missed scrape does not repeat an old failure
    interval: 30s
    input_series:
      - {series: 'dovetail_operations_total{rank="0",kind="shuffle",outcome="failed"}', values: 1x29 stale 1x29}
      - {series: 'dovetail_lost_peer_total{rank="0",peer="7"}', values: 1x29 stale 1x29}
      - {series: 'dovetail_statistics_id{rank="0"}', values: 77x29 stale 77x29}
      - {series: 'dovetail_lost_peer_total{rank="1",peer="7"}', values: 1x19 stale _x20 1x19}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS[24m])', eval_time: 30m, exp_samples: []}

  - name: a failure during a long gap fires when scrapes resume
    interval: 1m
    input_series:
      - {series: 'dovetail_operations_total{rank="0",kind="shuffle",outcome="failed"}', values: 1x9 stale _x9 2x9}
      - {series: 'dovetail_lost_peer_total{rank="0",peer="7"}', values: 1x9 stale _x9 2x9}
    promql_expr_test:
      - {expr: count(ALERTS), eval_time: 21m, exp_samples: [{labels: '{}', value: 2}]}

  - name: a missed scrape interrupts no firing alert
    interval: 30s
    input_series:
      - {series: 'dovetail_oldest_operation_age_seconds{rank="0"}', values: 200x19 stale 200x9}
      - {series: 'dovetail_memory_used_bytes{rank="0"}', values: 90x19 stale 90x9}
      - {series: 'dovetail_memory_reserved_bytes{rank="0"}', values: 0x19 stale 0x9}
      - {series: 'dovetail_memory_limit_bytes{rank="0"}', values: 100x19 stale 100x9}
      - {series: 'dovetail_statistics_instances{rank="0"}', values: 2x19 stale 2x9}
      - {series: 'dovetail_lost_peer_total{rank="0",peer="7"}', values: _x18 1 1 stale 1x9}
      - {series: 'dovetail_operations_total{rank="0",kind="shuffle",outcome="failed"}', values: _x18 1 1 stale 1x9}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertstate="firing"})', eval_time: 10m, exp_samples: [{labels: '{}', value: 5}]}
      - {expr: 'count(ALERTS{alertstate="firing"})', eval_time: 11m, exp_samples: [{labels: '{}', value: 5}]}

  - name: a second run that fails like the first fires again, and a repeated push of one run does not
    interval: 1m
    input_series:
      - {series: 'dovetail_operations_total{job="engine",rank="0",kind="shuffle",outcome="failed"}', values: 1x40}
      - {series: 'dovetail_lost_peer_total{job="engine",rank="0",peer="7"}', values: 1x40}
      - {series: 'dovetail_statistics_id{job="engine",rank="0"}', values: 77x19 33x20}
      - {series: 'push_time_seconds{job="engine",rank="0"}', values: 0x19 1200x20}
      - {series: 'dovetail_operations_total{job="no-engine",rank="0",kind="shuffle",outcome="failed"}', values: 1x40}
      - {series: 'push_time_seconds{job="no-engine",rank="0"}', values: 0x19 1200x20}
      - {series: 'dovetail_lost_peer_total{job="scraped",pod="p",rank="0",peer="7"}', values: 1x9 stale _x9 1x20}
      - {series: 'dovetail_statistics_id{job="scraped",pod="p",rank="0"}', values: 77x9 stale _x9 33x20}
      - {series: 'dovetail_lost_peer_total{job="periodic",rank="0",peer="7"}', values: 1x40}
      - {series: 'dovetail_statistics_id{job="periodic",rank="0"}', values: 77x40}
      - {series: 'push_time_seconds{job="periodic",rank="0"}', values: 0+60x40}
      - {series: 'dovetail_lost_peer_total{job="mended",rank="0",peer="7"}', values: 1x19 0x20}
      - {series: 'dovetail_statistics_id{job="mended",rank="0"}', values: 77x19 33x20}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 19m, exp_samples: []}
      - expr: count by (job) (ALERTS)
        eval_time: 21m
        exp_samples:
          - {labels: '{job="engine"}', value: 2}
          - {labels: '{job="no-engine"}', value: 1}
          - {labels: '{job="scraped"}', value: 1}
      - {expr: ALERTS, eval_time: 26m, exp_samples: []}

  - name: the last levels of a job that pushed long ago fire nothing
    interval: 1m
    input_series:
      - {series: 'push_time_seconds{job="j",rank="0"}', values: 0x20}
      - {series: 'dovetail_oldest_operation_age_seconds{job="j",rank="0"}', values: 200x20}
      - {series: 'dovetail_memory_used_bytes{job="j",rank="0"}', values: 90x20}
      - {series: 'dovetail_memory_reserved_bytes{job="j",rank="0"}', values: 0x20}
      - {series: 'dovetail_memory_limit_bytes{job="j",rank="0"}', values: 100x20}
      - {series: 'dovetail_statistics_instances{job="j",rank="0"}', values: 2x20}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 10m, exp_samples: []}

  - name: blame adds up over pods, but not over namespaces
    interval: 1m
    input_series:
      - {series: 'dovetail_verdict_blame_seconds_total{namespace="a",job="j",pod="p0",node="n0",instance="a:1",rank="0",peer="2",cause="gc"}', values: 0+4x15}
      - {series: 'dovetail_verdict_blame_seconds_total{namespace="a",job="j",pod="p1",node="n1",instance="b:1",rank="1",peer="2",cause="gc"}', values: 0+5x15}
      - {series: 'dovetail_verdict_blame_seconds_total{namespace="b",job="j",pod="p0",node="n0",instance="c:1",rank="0",peer="2",cause="gc"}', values: 0+4x15}
    alert_rule_test:
      - eval_time: 12m
        alertname: DovetailRankSlowsTheJob
        exp_alerts:
          - exp_labels: {severity: warning, namespace: a, job: j, peer: "2", cause: gc}
            exp_annotations:
              summary: "Rank 2 holds up the job: gc"
              description: It costs 0.15 s of waiting a second, over all ranks.

  - name: a rank vanishes when its target dies or is removed, not when it ends, detaches or misses a scrape
    interval: 30s
    input_series:
      - {series: 'dovetail_rank_running{job="j",instance="killed",rank="0"}', values: 1x9 stale}
      - {series: 'up{job="j",instance="killed"}', values: 1x9 0x50}
      - {series: 'dovetail_rank_running{job="j",instance="removed",pod="p1",rank="1"}', values: 1x9 stale}
      - {series: 'up{job="j",instance="removed",pod="p1"}', values: 1x9 stale}
      - {series: 'dovetail_rank_running{job="j",instance="ended",rank="2"}', values: 1x8 0 stale}
      - {series: 'up{job="j",instance="ended"}', values: 1x9 0x50}
      - {series: 'dovetail_rank_running{job="j",instance="detached",pod="p3",rank="3"}', values: 1x9 stale}
      - {series: 'up{job="j",instance="detached",pod="p3"}', values: 1x60}
      - {series: 'dovetail_rank_running{job="j",instance="missed",rank="4"}', values: 1x13 stale _ 1x50}
      - {series: 'up{job="j",instance="missed"}', values: 1x13 0 0 1x50}
    alert_rule_test:
      - eval_time: 7m30s
        alertname: DovetailRankVanished
        exp_alerts:
          - exp_labels: {severity: critical, job: j, instance: killed, rank: "0"}
            exp_annotations:
              summary: Rank 0 stopped answering while it was running
              description: The process at killed was killed, hangs or cannot be reached.
          - exp_labels: {severity: critical, job: j, instance: removed, pod: p1, rank: "1"}
            exp_annotations:
              summary: Rank 1 stopped answering while it was running
              description: The process at removed was killed, hangs or cannot be reached.
      - {eval_time: 21m, alertname: DovetailRankVanished}

  - name: a monitor names a lost rank and a failed job for a while, and its last levels alert nobody
    interval: 30s
    input_series:
      - {series: 'dovetail_rank_state{instance="m:1",dovetail_job="j",rank="3",state="lost"}', values: 0x3 1x60}
      - {series: 'dovetail_rank_state{instance="m:1",dovetail_job="j",rank="4",state="lost"}', values: 0x64}
      - {series: 'dovetail_oldest_operation_age_seconds{instance="m:1",dovetail_job="j",rank="3"}', values: 200x64}
      - {series: 'dovetail_job_failed{instance="m:1",dovetail_job="j",kind="peer_lost",peer="3"}', values: _x4 1 stale}
    alert_rule_test:
      - {eval_time: 1m, alertname: DovetailRankLost}
      - eval_time: 10m
        alertname: DovetailRankLost
        exp_alerts:
          - exp_labels: {severity: critical, instance: "m:1", dovetail_job: j, rank: "3"}
            exp_annotations:
              summary: Rank 3 of job j is lost
              description: It was killed, hangs or is cut off. http://m:1/ has its last state.
      - eval_time: 10m
        alertname: DovetailJobFailed
        exp_alerts:
          - exp_labels: {severity: critical, instance: "m:1", dovetail_job: j, kind: peer_lost, peer: "3"}
            exp_annotations:
              summary: "Job j failed because of rank 3: peer_lost"
              description: http://m:1/ has the cause.
      - {eval_time: 10m, alertname: DovetailOperationStuck}
      - {eval_time: 20m, alertname: DovetailRankLost}
      - {eval_time: 20m, alertname: DovetailJobFailed}
