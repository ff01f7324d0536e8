name: Faultcast
description: Tells reviewers which files and lines of a Java pull request to read first, and why.
branding:
  icon: eye
  color: orange

inputs:
  token:
    description: The token for GitHub's API and for fetching the history.
    default: ${{ github.token }}
  mode:
    description: "`score`, `train`, or `auto`, which trains on `schedule` and `workflow_dispatch` and scores otherwise."
    default: auto
  model-path:
    description: A model folder to use in place of the newest artifact. In training, the last good model.
    default: ""
  comment:
    description: Whether to comment on the pull request.
    default: "true"
  comment-author:
    description: The login that `token` comments as. Set it for a GitHub App's token.
    default: github-actions[bot]
  annotations:
    description: Whether to mark the riskiest lines in the diff, in at most 10 files.
    default: "false"
  sarif:
    description: "Whether to upload the findings to code scanning. Needs `security-events: write`."
    default: "false"
  label:
    description: A label that the pull request has while its risk is high.
    default: ""
  fail-above:
    description: Fail the job when the risk is above this number, from 0 to 1.
    default: ""
  waiver-label:
    description: The pull request label that waives `fail-above`.
    default: faultcast-waived
  profile:
    description: The training profile, `compact` or `full`. Blank means the default of `faultcast train`.
    default: ""
  device:
    description: Where to train, `cpu` or `cuda`.
    default: cpu
  budget:
    description: The amount of training, in minutes. Blank means the default of `faultcast train`.
    default: ""
  issues:
    description: A tracker export to train with.
    default: ""
  fixes:
    description: A file of commit ids to add to the fixes found, or to veto.
    default: ""
  publish:
    description: Whether training uploads the model and the backtest as artifacts.
    default: "true"
  torch-index:
    description: The index that torch comes from when `device` is `cpu`. Blank means pip's own, whose Linux build brings gigabytes of CUDA libraries. PyTorch's install page gives the address of its CPU index.
    default: ""

outputs:
  risk:
    description: The chance that the change needs a later fix, from 0 to 1.
    value: ${{ steps.run.outputs.risk }}
  level:
    description: "`low`, `medium` or `high`."
    value: ${{ steps.run.outputs.level }}
  model:
    description: The model that scored (`trained`, `pooled` or `builtin`), or that training chose (`new` or `previous`).
    value: ${{ steps.run.outputs.model }}
  report-path:
    description: The JSON report, as from `faultcast score --format json`.
    value: ${{ steps.run.outputs.report-path }}
  sarif-path:
    description: The report as SARIF.
    value: ${{ steps.run.outputs.sarif-path }}
  comment-url:
    description: The comment's address, if this run wrote it.
    value: ${{ steps.run.outputs.comment-url }}
  model-path:
    description: The folder of the model that training chose. Blank if there is none.
    value: ${{ steps.run.outputs.model-path }}
  backtest-path:
    description: The folder of training's backtest.
    value: ${{ steps.run.outputs.backtest-path }}

runs:
  using: composite
  # The first steps never fail the job by themselves. The last one decides.
  steps:
    - name: Find Python
      id: python
      continue-on-error: true
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.11"
        update-environment: false

    - name: Install Faultcast
      id: install
      continue-on-error: true
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_DEVICE: ${{ inputs.device }}
        INPUT_TORCH_INDEX: ${{ inputs.torch-index }}
      # Outside /opt/hostedtoolcache, this Python finds its own library only through the variable.
      run: |
        export LD_LIBRARY_PATH="${BASE_PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        echo "libraries=$LD_LIBRARY_PATH" >> "$GITHUB_OUTPUT"
        "$BASE_PYTHON" -I bot/forges/github/install.py

    - name: Run Faultcast
      id: run
      if: steps.install.outputs.python != ''
      shell: bash
      env:
        FAULTCAST_PYTHON: ${{ steps.install.outputs.python }}
        FAULTCAST_LIBRARIES: ${{ steps.install.outputs.libraries }}
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_MODEL_PATH: ${{ inputs.model-path }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_COMMENT_AUTHOR: ${{ inputs.comment-author }}
        INPUT_ANNOTATIONS: ${{ inputs.annotations }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_LABEL: ${{ inputs.label }}
        INPUT_FAIL_ABOVE: ${{ inputs.fail-above }}
        INPUT_WAIVER_LABEL: ${{ inputs.waiver-label }}
        INPUT_PROFILE: ${{ inputs.profile }}
        INPUT_DEVICE: ${{ inputs.device }}
        INPUT_BUDGET: ${{ inputs.budget }}
        INPUT_ISSUES: ${{ inputs.issues }}
        INPUT_FIXES: ${{ inputs.fixes }}
        INPUT_PUBLISH: ${{ inputs.publish }}
      # Not in the workspace, and with -I, so that no process imports the checkout's code.
      working-directory: ${{ runner.temp }}
      run: LD_LIBRARY_PATH="$FAULTCAST_LIBRARIES" "$FAULTCAST_PYTHON" -I -m faultcast action || true

    - name: Publish the model
      if: steps.run.outputs.model-path != '' && inputs.publish == 'true'
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: faultcast-model
        path: ${{ steps.run.outputs.model-path }}
        if-no-files-found: error
        overwrite: true

    - name: Publish the backtest
      if: steps.run.outputs.backtest-path != '' && inputs.publish == 'true'
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: faultcast-backtest
        path: ${{ steps.run.outputs.backtest-path }}
        overwrite: true

    - name: Conclude
      shell: bash
      env:
        STATUS: ${{ steps.run.outputs.status }}
        STRICT: >-
          ${{ inputs.fail-above != '' || inputs.mode == 'train' || (inputs.mode == 'auto'
          && (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch')) }}
      run: |
        if [ -n "$STATUS" ]; then exit "$STATUS"; fi
        message="Faultcast could not be installed, or was killed. The log above has the cause."
        echo "> **Warning:** $message" >> "$GITHUB_STEP_SUMMARY"
        echo "::warning title=Faultcast::$message"
        if [ "$STRICT" = true ]; then exit 2; fi
