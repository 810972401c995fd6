# Prometheus rules. Each expression ends with its threshold. docs/operators/monitoring.md lists the metrics.
groups:
  - name: leitai-ladder
    rules:
      - alert: LeitaiNoClock
        # `up` stands in for the ladders when none is left to be scraped.
        expr: sum by (namespace) (leitai_ladder_clock_active or 0 * up{job=~".*leitai.*"}) < 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No ladder is pairing matches.
          description: Check that a ladder is running, and in its log that it reaches the database.

      - alert: LeitaiSeveralClocks
        expr: sum by (namespace) (leitai_ladder_clock_active) > 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Several ladders are pairing matches.
          description: Give all of them one PostgreSQL database, with no transaction pooler between.

      - alert: LeitaiQueueStalled
        expr: |
          max by (namespace) (leitai_ladder_queue_age_seconds)
            * (sum by (namespace) (increase(leitai_ladder_jobs_done_total[15m])) == bool 0)
          > 900
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Jobs are waiting, and none has finished for 15 minutes.
          description: Look for runners in `leitai admin queue list`. A runner's log says why it cannot claim.

      - alert: LeitaiQueueOld
        # The age leaves out the jobs whose clock no runner supports.
        expr: |
          max by (namespace) (leitai_ladder_jobs{state="no_runner"}) > 0
            or max by (namespace) (leitai_ladder_queue_age_seconds) > 600
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Jobs wait over ten minutes for a runner.
          description: Add runners or raise their autoscaler's limit, unless `leitai admin queue list` gives another remedy. Expect this during a long final.

      - alert: LeitaiJobsFailing
        expr: sum by (namespace) (increase(leitai_ladder_job_faults_total[10m])) > 5
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Jobs keep failing and being tried again.
          description: The ladder's log names the runner and the fault of each try.

      - alert: LeitaiJobsSetAside
        expr: max by (namespace) (leitai_ladder_jobs{state="set_aside"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Jobs have failed three times and wait for an admin.
          description: Read their faults in `leitai admin queue list`, mend the cause, and retry or drop them.

      - alert: LeitaiStorageFailing
        expr: sum by (namespace, code) (rate(leitai_storage_failures_total[2m])) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Storage fails with {{ $labels.code }}.
          description: Restore the database or the bucket. Runners keep their results for an hour.

  - name: leitai-games
    rules:
      - alert: LeitaiReleaseQuarantined
        expr: max by (namespace) (leitai_registry_quarantined_releases{active="true"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A game's active release is in quarantine.
          description: Read the reason in `leitai cartridge status`. Publish it again, sign it again, or roll back.

      - alert: LeitaiHostRefusesRelease
        expr: sum by (namespace, cause) (increase(leitai_host_quarantines_total[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Hosts refuse new matches with {{ $labels.cause }}.
          description: Run `leitai cartridge status`, and compare the hosts' trusted keys with the registry's.

      - alert: LeitaiCartridgeFailing
        expr: sum by (namespace, outcome) (increase(leitai_host_calls_total{outcome!~"OK|REFUSED"}[15m])) > 2
        labels: { severity: warning }
        annotations:
          summary: A game's calls fail with {{ $labels.outcome }}.
          description: Find the game in the referees' logs. Roll it back, or raise the ceiling that it meets. For an outside engine, read the hosts' logs.

      - alert: LeitaiMatchesVoid
        expr: |
          sum by (namespace) (rate(leitai_referee_matches_total{outcome="void"}[10m]))
            / sum by (namespace) (rate(leitai_referee_matches_total[10m]))
          > 0.05
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Over 5% of matches end with no result.
          description: The referees' logs give the cause of each. Look for hosts or runners that keep dying.

  - name: leitai-fairness
    rules:
      - alert: LeitaiTicksLate
        expr: |
          histogram_quantile(0.99,
            sum by (namespace, instance, le) (rate(leitai_referee_tick_lateness_seconds_bucket[5m])))
          > 0.02
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 1% of real-time ticks on {{ $labels.instance }} are 20 ms late.
          description: Add referees or hosts, or lower a referee's --max-matches. Check for CPU throttling.

      - alert: LeitaiTickOverheadHigh
        expr: |
          histogram_quantile(0.99,
            sum by (namespace, instance, le) (rate(leitai_referee_tick_overhead_seconds_bucket[5m])))
          > 0.1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Over 1% of ticks on {{ $labels.instance }} spend 100 ms outside the bots.
          description: Add hosts if their calls are slow, and referees if this one's event loop lags.

      - alert: LeitaiRunnerTimesOut
        # Slow bots time out everywhere. A bad machine stands out from the best.
        expr: |
          increase(leitai_runner_timeouts_total[30m]) / (increase(leitai_runner_turns_total[30m]) > 100)
            - on (namespace) group_left ()
          min by (namespace) (
            increase(leitai_runner_timeouts_total[30m]) / (increase(leitai_runner_turns_total[30m]) > 100))
          > 0.05
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Bots run out of time on {{ $labels.instance }} more than on other runners.
          description: Stop that runner, and check its machine for other load, throttling and packet loss.

      - alert: LeitaiOverloaded
        expr: sum by (namespace, job) (rate(leitai_overload_refusals_total[5m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.job }} keeps refusing new matches."
          description: Add replicas of it. Running matches go on, and refused ones wait in the queue.

  - name: leitai-processes
    rules:
      - alert: LeitaiTargetDown
        expr: up{job=~".*leitai.*"} < 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped."
          description: Check that it is running, and that network policy lets Prometheus reach its metrics port.

      - alert: LeitaiRestarting
        expr: changes(process_start_time_seconds{job=~".*leitai.*"}[30m]) > 2
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} keeps restarting."
          description: Read the end of its previous log. If it ran out of memory, raise its limit.

      - alert: LeitaiEventLoopLagging
        expr: |
          histogram_quantile(0.99,
            sum by (namespace, instance, le) (rate(leitai_event_loop_lag_seconds_bucket[5m])))
          > 0.25
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is slow to get round to its work."
          description: Give it a whole core, or add replicas. One process cannot use much more than one.

      - alert: LeitaiFileDescriptorsLow
        expr: process_open_fds{job=~".*leitai.*"} / process_max_fds{job=~".*leitai.*"} > 0.8
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has used 80% of its file descriptors."
          description: Add replicas. If the number only ever grows, restart it and report a leak.

  - name: leitai-site
    rules:
      - alert: LeitaiSiteErrors
        expr: |
          sum by (namespace) (rate(leitai_web_requests_total{status=~"5.."}[5m]))
            / sum by (namespace) (rate(leitai_web_requests_total[5m]))
          > 0.05
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: Over 5% of the site's requests fail.
          description: A 503 means that the ladder or its storage is out of reach. For a 500, read the site's log.

      - alert: LeitaiSiteSlow
        expr: |
          histogram_quantile(0.95,
            sum by (namespace, le) (rate(leitai_web_request_seconds_bucket[5m])))
          > 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Over 5% of the site's answers take a second to begin.
          description: Check the database's load. If it is idle, add replicas of the site and the ladder.
