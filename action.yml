name: indexwhen
description: Date a static build's sitemap honestly, and tell search engines of the pages that its deploy really changed.
branding:
  icon: send
  color: green

inputs:
  folder:
    description: The built site. With it, the step stamps, before the deploy. Without it, the step submits, after the deploy.
  key:
    description: The IndexNow key, from a secret. The stamping step puts its key file into the build.
  url:
    description: The site's address, if the build does not tell it.
  wait:
    description: How long the submitting step waits for the deploy to be live.
    default: 10m
  held:
    description: For a wave of changes, `fail`, `approve` or `discard`. Only `approve` lets through a build that de-indexes pages.
    default: fail
  name:
    description: Pairs the two steps, where a repository has several sites.
    default: site
  config:
    description: The settings file, if it is not indexwhen.toml.
  extras:
    description: Extras to install, such as `pdf` or `render,pdf`.

outputs:
  count:
    description: The number of URLs that are to be sent or, after submitting, that were sent.
    value: ${{ steps.run.outputs.count }}
  urls:
    description: The first 1,000 of them, as a JSON list.
    value: ${{ steps.run.outputs.urls }}
  held:
    description: The number of URLs that are held.
    value: ${{ steps.run.outputs.held }}
  preview:
    description: "`true` on a pull request, where nothing is dated or sent."
    value: ${{ steps.run.outputs.preview }}
  plan:
    description: The path of the plan, which has every change.
    value: ${{ steps.run.outputs.plan }}

# Inputs reach the scripts only as variables, so that no text is ever run.
runs:
  using: composite
  steps:
    - id: find
      shell: bash
      env:
        FITS: "import ensurepip, sys; sys.exit(sys.version_info < (3, 11))"
      run: |
        python3 -c "$FITS" 2>/dev/null || echo "lacks-python=true" >> "$GITHUB_OUTPUT"

    # The job's own Python stays as it is.
    - id: python
      uses: actions/setup-python@v6
      if: steps.find.outputs.lacks-python == 'true'
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        EXTRAS: ${{ inputs.extras }}
        NAME: ${{ inputs.name }}
      run: |
        if [ ! -x "$RUNNER_TEMP/indexwhen/venv/bin/indexwhen" ] || [ -n "$EXTRAS" ]; then
          "${PYTHON:-python3}" -m venv "$RUNNER_TEMP/indexwhen/venv"
          "$RUNNER_TEMP/indexwhen/venv/bin/pip" install --quiet "$GITHUB_ACTION_PATH${EXTRAS:+[$EXTRAS]}"
        fi
        [ -f "$RUNNER_TEMP/indexwhen/plan-$NAME/plan.json" ] || echo "lacks-plan=true" >> "$GITHUB_OUTPUT"

    # Receipts spare the next deploy a second sending. Nothing is lost with them.
    - uses: actions/cache/restore@v5
      if: steps.install.outputs.lacks-plan == 'true'
      continue-on-error: true
      with:
        path: ${{ runner.temp }}/indexwhen/state-${{ inputs.name }}
        key: indexwhen-${{ inputs.name }}--${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: indexwhen-${{ inputs.name }}--

    # The deploy is often another job than the build.
    - uses: actions/download-artifact@v7
      if: inputs.folder == '' && steps.install.outputs.lacks-plan == 'true'
      with:
        name: indexwhen-${{ inputs.name }}
        path: ${{ runner.temp }}/indexwhen/plan-${{ inputs.name }}

    - id: run
      shell: bash
      env:
        INPUT_FOLDER: ${{ inputs.folder }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_URL: ${{ inputs.url }}
        INPUT_WAIT: ${{ inputs.wait }}
        INPUT_HELD: ${{ inputs.held }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_CONFIG: ${{ inputs.config }}
      run: |
        "$RUNNER_TEMP/indexwhen/venv/bin/python" -P -m indexwhen.action

    - uses: actions/upload-artifact@v6
      if: inputs.folder != ''
      with:
        name: indexwhen-${{ inputs.name }}
        path: ${{ runner.temp }}/indexwhen/plan-${{ inputs.name }}
        overwrite: true

    - uses: actions/cache/save@v5
      if: always() && inputs.folder == '' && steps.run.outputs.preview == 'false'
      continue-on-error: true
      with:
        path: ${{ runner.temp }}/indexwhen/state-${{ inputs.name }}
        key: indexwhen-${{ inputs.name }}--${{ github.run_id }}-${{ github.run_attempt }}
