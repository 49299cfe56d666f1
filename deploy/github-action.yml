# For sites with no build folder. It runs every site of the repository's indexwhen.toml, which `indexwhen init` writes.
# Copy to .github/workflows/indexwhen.yml, fill in what is marked, and add the secret INDEXWHEN_KEY.
# Then start it once by hand, with the task "baseline".
name: indexwhen

on:
  deployment_status:  # Deploys by a host such as Vercel.
  workflow_run:  # Deploys by a workflow.
    workflows: [Deploy]  # Fill in its name.
    types: [completed]
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:
    inputs:
      task:
        description: Run; take the first baseline; or release held changes and run
        type: choice
        options: [run, baseline, approve, discard]
      cause:
        description: Approve or discard only the cause with this id

permissions:
  contents: write  # For the state.
  actions: write  # To keep the schedule on.

env:
  SOURCE: git+https://YOUR-GIT-HOST/indexwhen.git@YOUR-COMMIT  # Fill in.
  INDEXWHEN_STATE: .indexwhen-state
  # The Actions cache drops what is unused for a week. A ref stays; and as it is no branch, no clone or deploy sees it.
  STATE_REF: refs/indexwhen/state

defaults:
  run:
    shell: bash

jobs:
  indexwhen:
    if: >-
      github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
      || (github.event.workflow_run.conclusion == 'success' && github.event.workflow_run.event != 'pull_request')
      || (github.event.deployment_status.state == 'success'
      && (startsWith(github.event.deployment.environment, 'prod') || github.event.deployment.environment == 'github-pages'))
    runs-on: ubuntu-latest
    concurrency:
      group: indexwhen
      queue: max  # Or the next run would cancel a waiting approval.
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5

      - id: install
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install --quiet "indexwhen[notify] @ $SOURCE"
          echo "$RUNNER_TEMP/venv/bin" >> "$GITHUB_PATH"

      - id: restore
        run: |
          mkdir "$INDEXWHEN_STATE"
          saved=$(git ls-remote origin "$STATE_REF" | cut -f1)
          echo "SAVED=$saved" >> "$GITHUB_ENV"
          if [ -n "$saved" ]; then
            git fetch --quiet origin "$STATE_REF"
            git archive FETCH_HEAD | tar -xO | tar -xiC "$INDEXWHEN_STATE"
          fi

      - id: run
        env:
          TASK: ${{ inputs.task }}
          CAUSE: ${{ inputs.cause }}
          INDEXWHEN_DEPLOY: ${{ github.event.workflow_run.head_sha }}
          INDEXWHEN_KEY: ${{ secrets.INDEXWHEN_KEY }}
          INDEXWHEN_NOTIFY: ${{ secrets.INDEXWHEN_NOTIFY }}
          INDEXWHEN_HEARTBEAT: ${{ secrets.INDEXWHEN_HEARTBEAT }}
        run: |
          case "$TASK" in approve | discard) indexwhen "$TASK" ${CAUSE:+--cause "$CAUSE"} || [ $? = 3 ] ;; esac
          [ "$TASK" = baseline ] || export INDEXWHEN_EXPECT_STATE=true
          indexwhen run --full --max-time 35m
          # A page that was sent moments ago rests, and the next run may be a day away.
          due=$(jq -r 'select(.event == "run_finished") | .next_try // empty' "$INDEXWHEN_STATE"/*.jsonl | sort | tail -1)
          rest=$(( $(date -d "${due:-@0}" +%s) - $(date +%s) + 1 ))
          if (( rest > 0 && rest <= 601 )); then sleep "$rest" && indexwhen run --max-time 10m; fi

      - id: save
        if: always() && steps.restore.outcome == 'success'
        run: |
          parts=$(mktemp -d -p "$RUNNER_TEMP")  # GitHub refuses a file of over 100 MB.
          tar -cC "$INDEXWHEN_STATE" . | split -b 40m - "$parts/part-"
          export GIT_INDEX_FILE="$parts.index"
          git --work-tree="$parts" add --all
          commit=$(git -c user.name=indexwhen -c user.email=indexwhen@localhost commit-tree -m State "$(git write-tree)")
          git push --quiet --force-with-lease="$STATE_REF:$SAVED" origin "$commit:$STATE_REF"

      # GitHub stops the workflow of a public repository after 60 idle days. Enabling it starts that count again.
      - id: stay-on
        if: always() && github.event_name == 'schedule' && !github.event.repository.private
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          file=${GITHUB_WORKFLOW_REF%%@*}
          gh api --method PUT "repos/$GITHUB_REPOSITORY/actions/workflows/${file##*/}/enable"
