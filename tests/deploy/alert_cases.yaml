# For each alert: series on which it fires, with what labels, and the nearest on which it must not.
# A value is one minute's; `0+6x60` is 0, 6, 12 and so on. test_monitoring.py hands them to promtool.
LeitaiNoClock:
  fires:
    - { 'leitai_ladder_clock_active{instance="a"}': 0x60, 'up{job="leitai",instance="a"}': 1x60 }
    - { 'up{job="leitai-web"}': 1x60 }
  quiet:
    - 'leitai_ladder_clock_active{instance="a"}': 1x58 0 0
      'leitai_ladder_clock_active{instance="b"}': 0x60
      'up{job="leitai-web"}': 1x60
LeitaiSeveralClocks:
  fires:
    - 'leitai_ladder_clock_active{instance="a"}': 1x60
      'leitai_ladder_clock_active{instance="b"}': 1x60
  quiet:
    - 'leitai_ladder_clock_active{instance="a"}': 1x60
      'leitai_ladder_clock_active{instance="b"}': 0x59 1
LeitaiQueueStalled:
  fires:
    - { leitai_ladder_queue_age_seconds: 0+60x60, leitai_ladder_jobs_done_total: 7x60 }
  quiet:
    - { leitai_ladder_queue_age_seconds: 0+60x60, leitai_ladder_jobs_done_total: 0+1x60 }
    - { leitai_ladder_queue_age_seconds: 0x60, leitai_ladder_jobs_done_total: 7x60 }
LeitaiQueueOld:
  fires:
    - { leitai_ladder_queue_age_seconds: 700x60, 'leitai_ladder_jobs{state="no_runner"}': 0x60 }
    - { leitai_ladder_queue_age_seconds: 0x60, 'leitai_ladder_jobs{state="no_runner"}': 2x60 }
  quiet: [{ leitai_ladder_queue_age_seconds: 500x40 700x19 }]
LeitaiJobsFailing:
  fires: [{ 'leitai_ladder_job_faults_total{then="queued"}': 0+1x60 }]
  # One runner died, with all its jobs.
  quiet: [{ 'leitai_ladder_job_faults_total{then="queued"}': 0x52 16x7 }]
LeitaiJobsSetAside:
  fires: [{ 'leitai_ladder_jobs{state="set_aside"}': 1x60 }]
  quiet:
    - { 'leitai_ladder_jobs{state="set_aside"}': 0x60, 'leitai_ladder_jobs{state="queued"}': 9x60 }
LeitaiStorageFailing:
  labels: { code: BUCKET_REFUSED }
  fires: [{ 'leitai_storage_failures_total{code="BUCKET_REFUSED"}': 0+9x60 }]
  quiet: [{ 'leitai_storage_failures_total{code="BUCKET_REFUSED"}': 0x58 90 90 }]
LeitaiReleaseQuarantined:
  fires: [{ 'leitai_registry_quarantined_releases{active="true"}': 1x60 }]
  quiet:
    - 'leitai_registry_quarantined_releases{active="true"}': 0x60
      'leitai_registry_quarantined_releases{active="false"}': 3x60
LeitaiHostRefusesRelease:
  labels: { cause: KEY_REVOKED }
  fires: [{ 'leitai_host_quarantines_total{cause="KEY_REVOKED"}': 0x55 1x4 }]
  quiet: [{ 'leitai_host_quarantines_total{cause="KEY_REVOKED"}': 0x30 1x29 }]
LeitaiCartridgeFailing:
  labels: { outcome: TRAPPED }
  fires: [{ 'leitai_host_calls_total{outcome="TRAPPED"}': 0x55 3x4 }]
  quiet:
    - 'leitai_host_calls_total{outcome="TRAPPED"}': 0x55 1x4
      'leitai_host_calls_total{outcome="REFUSED"}': 0+9x60
      'leitai_host_calls_total{outcome="OK"}': 0+900x60
LeitaiMatchesVoid:
  fires:
    - 'leitai_referee_matches_total{outcome="void"}': 0+6x60
      'leitai_referee_matches_total{outcome="ended"}': 0+94x60
  quiet:
    - 'leitai_referee_matches_total{outcome="void"}': 0+4x60
      'leitai_referee_matches_total{outcome="ended"}': 0+96x60
LeitaiTicksLate:
  labels: { instance: a }
  fires:
    - 'leitai_referee_tick_lateness_seconds_bucket{instance="a",le="0.02"}': 0+980x60
      'leitai_referee_tick_lateness_seconds_bucket{instance="a",le="0.05"}': 0+1000x60
      'leitai_referee_tick_lateness_seconds_bucket{instance="a",le="+Inf"}': 0+1000x60
  quiet:
    - 'leitai_referee_tick_lateness_seconds_bucket{instance="a",le="0.02"}': 0+995x60
      'leitai_referee_tick_lateness_seconds_bucket{instance="a",le="0.05"}': 0+1000x60
      'leitai_referee_tick_lateness_seconds_bucket{instance="a",le="+Inf"}': 0+1000x60
LeitaiTickOverheadHigh:
  labels: { instance: a }
  fires:
    - 'leitai_referee_tick_overhead_seconds_bucket{instance="a",le="0.1"}': 0+980x60
      'leitai_referee_tick_overhead_seconds_bucket{instance="a",le="1"}': 0+1000x60
      'leitai_referee_tick_overhead_seconds_bucket{instance="a",le="+Inf"}': 0+1000x60
  quiet:
    - 'leitai_referee_tick_overhead_seconds_bucket{instance="a",le="0.1"}': 0+995x60
      'leitai_referee_tick_overhead_seconds_bucket{instance="a",le="1"}': 0+1000x60
      'leitai_referee_tick_overhead_seconds_bucket{instance="a",le="+Inf"}': 0+1000x60
LeitaiRunnerTimesOut:
  labels: { instance: a }
  fires:
    - 'leitai_runner_timeouts_total{instance="a"}': 0+90x60
      'leitai_runner_timeouts_total{instance="b"}': 0+10x60
      'leitai_runner_turns_total{instance="a"}': 0+1000x60
      'leitai_runner_turns_total{instance="b"}': 0+1000x60
  quiet:
    # The bots are slow everywhere, and a runner that has hardly played is no yardstick.
    - 'leitai_runner_timeouts_total{instance="a"}': 0+90x60
      'leitai_runner_timeouts_total{instance="b"}': 0+80x60
      'leitai_runner_timeouts_total{instance="c"}': 0x60
      'leitai_runner_turns_total{instance="a"}': 0+1000x60
      'leitai_runner_turns_total{instance="b"}': 0+1000x60
      'leitai_runner_turns_total{instance="c"}': 0+1x60
LeitaiOverloaded:
  labels: { job: leitai-referee }
  fires: [{ 'leitai_overload_refusals_total{job="leitai-referee"}': 0+1x60 }]
  quiet: [{ 'leitai_overload_refusals_total{job="leitai-referee"}': 0x54 0+9x5 }]
LeitaiTargetDown:
  labels: { job: leitai-door, instance: a }
  fires: [{ 'up{job="leitai-door",instance="a"}': 0x60 }]
  quiet: [{ 'up{job="leitai-door",instance="a"}': 1x57 0x2, 'up{job="another"}': 0x60 }]
LeitaiRestarting:
  labels: { job: leitai-web, instance: a }
  fires: [{ 'process_start_time_seconds{job="leitai-web",instance="a"}': 1x50 2 3 4x7 }]
  quiet: [{ 'process_start_time_seconds{job="leitai-web",instance="a"}': 1x50 2x9 }]
LeitaiEventLoopLagging:
  labels: { instance: a }
  fires:
    - 'leitai_event_loop_lag_seconds_bucket{instance="a",le="0.25"}': 0+980x60
      'leitai_event_loop_lag_seconds_bucket{instance="a",le="1"}': 0+1000x60
      'leitai_event_loop_lag_seconds_bucket{instance="a",le="+Inf"}': 0+1000x60
  quiet:
    - 'leitai_event_loop_lag_seconds_bucket{instance="a",le="0.25"}': 0+995x60
      'leitai_event_loop_lag_seconds_bucket{instance="a",le="1"}': 0+1000x60
      'leitai_event_loop_lag_seconds_bucket{instance="a",le="+Inf"}': 0+1000x60
LeitaiFileDescriptorsLow:
  labels: { job: leitai, instance: a }
  fires:
    - 'process_open_fds{job="leitai",instance="a"}': 900x60
      'process_max_fds{job="leitai",instance="a"}': 1024x60
  quiet:
    - 'process_open_fds{job="leitai",instance="a"}': 800x60
      'process_max_fds{job="leitai",instance="a"}': 1024x60
LeitaiSiteErrors:
  fires:
    - 'leitai_web_requests_total{status="503"}': 0+6x60
      'leitai_web_requests_total{status="200"}': 0+94x60
  quiet:
    - 'leitai_web_requests_total{status="503"}': 0+4x60
      'leitai_web_requests_total{status="404"}': 0+96x60
LeitaiSiteSlow:
  fires:
    - 'leitai_web_request_seconds_bucket{le="1"}': 0+90x60
      'leitai_web_request_seconds_bucket{le="2.5"}': 0+100x60
      'leitai_web_request_seconds_bucket{le="+Inf"}': 0+100x60
  quiet:
    - 'leitai_web_request_seconds_bucket{le="1"}': 0+97x60
      'leitai_web_request_seconds_bucket{le="2.5"}': 0+100x60
      'leitai_web_request_seconds_bucket{le="+Inf"}': 0+100x60
