name: Faultcast
description: Tells reviewers what to check in a pull request, which files to read first, and why.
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
    description: Whether to mark the checks and the riskiest lines in the diff, in at most 10 places.
    default: "false"
  sarif:
    description: "Whether to upload the checks and the riskiest lines to code scanning. Needs `security-events: write`."
    default: "false"
  label:
    description: A label that the pull request has while its risk is high.
    default: ""
  fail-above:
    description: Fail the job when the risk is above this number, from 0 to 1, or production code cannot be read.
    default: ""
  waiver-label:
    description: The pull request label that waives the gates.
    default: faultcast-waived
  fail-on-unnoticed:
    description: Fail the job when no test notices an edit, or the test job gave no results.
    default: "false"
  verify:
    description: In a test job, the command that runs the tests. `{tests}` stands for the related test files.
    default: ""
  coverage:
    description: In a test job, its coverage reports, separated by commas or line ends.
    default: ""
  working-directory:
    description: Where `verify` starts, and where the paths of `coverage` start.
    default: "."
  tested:
    description: The output `tested` of a test job, to put into the comment.
    default: ""
  profile:
    description: The training profile, `compact` or `full`. Blank means the default of `faultcast train`.
    default: ""
  device:
    description: Where to train, `cpu` or `cuda`.
    default: cpu
  budget:
    description: Minutes for training or for `verify`. Blank means the default of that command.
    default: ""
  issues:
    description: A tracker export to train and forecast with.
    default: ""
  fixes:
    description: A file of commit ids to add to the fixes found, or to veto.
    default: ""
  publish:
    description: Whether to upload the model, the backtest and the forecast's page as artifacts.
    default: "true"
  retention-days:
    description: How long those artifacts are kept. Blank means the repository's default, or 15 days for a model over 30 MB.
    default: ""
  torch-index:
    description: The index that torch comes from. Blank means PyTorch's own build for `device` and the runner's driver.
    default: ""
  cache:
    description: Whether to keep the environment, the history and the tracker's data in the Actions cache.
    default: "true"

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
  tested:
    description: In a test job, what the tests said about each check.
    value: ${{ steps.tests.outputs.tested }}
  model-path:
    description: The folder of the model that training chose. Blank if there is none.
    value: ${{ steps.run.outputs.model-path }}
  backtest-path:
    description: The folder of training's backtest.
    value: ${{ steps.run.outputs.backtest-path }}
  forecast-path:
    description: The forecast's page, from training or a release.
    value: ${{ steps.run.outputs.forecast-path }}

runs:
  using: composite
  # Only the uploads of training and the last step can fail the job.
  steps:
    - name: Choose what to restore
      id: restore
      if: inputs.cache == 'true'
      continue-on-error: true
      shell: bash
      working-directory: ${{ github.action_path }}/bot/forges/install
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_VERIFY: ${{ inputs.verify }}
        INPUT_COVERAGE: ${{ inputs.coverage }}
      run: bash with-python bootstrap.py faultcast.bot.forges.github.caching restore

    - name: Restore the environment
      if: steps.restore.outputs.environment-key != ''
      continue-on-error: true
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.restore.outputs.environment-path }}
        key: ${{ steps.restore.outputs.environment-key }}

    - name: Restore the history
      if: steps.restore.outputs.history-key != ''
      continue-on-error: true
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.restore.outputs.history-path }}
        key: ${{ steps.restore.outputs.history-key }}

    - name: Run Faultcast
      id: run
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        FAULTCAST_KEPT: ${{ steps.restore.outputs.history-path }}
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
        INPUT_FAIL_ON_UNNOTICED: ${{ inputs.fail-on-unnoticed }}
        INPUT_VERIFY: ${{ inputs.verify }}
        INPUT_COVERAGE: ${{ inputs.coverage }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_TESTED: ${{ inputs.tested }}
        INPUT_PROFILE: ${{ inputs.profile }}
        INPUT_DEVICE: ${{ inputs.device }}
        INPUT_BUDGET: ${{ inputs.budget }}
        INPUT_ISSUES: ${{ inputs.issues }}
        INPUT_FIXES: ${{ inputs.fixes }}
        INPUT_PUBLISH: ${{ inputs.publish }}
        INPUT_RETENTION_DAYS: ${{ inputs.retention-days }}
        INPUT_TORCH_INDEX: ${{ inputs.torch-index }}
      run: bash ./run action || true

    # The only step that runs the change's code. No process of it ever holds the token.
    - name: Ask the tests
      id: tests
      if: steps.run.outputs.plan != ''
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        GITHUB_TOKEN: ""
        PLAN: ${{ steps.run.outputs.plan }}
      run: |
        bash ./run ask-tests "$PLAN" ||
          echo "::warning title=Faultcast::The tests gave no answers. The log above has the cause."
        if [ -e "$PLAN/tested.json" ]; then
          echo "tested=$(head -n 1 "$PLAN/tested.json")" >> "$GITHUB_OUTPUT"
        fi

    - name: Hand a fork's results to the workflow that comments
      if: steps.tests.outputs.tested != '' && steps.run.outputs.tested-artifact != ''
      continue-on-error: true
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: ${{ steps.run.outputs.tested-artifact }}
        path: ${{ steps.run.outputs.plan }}/tested.json
        overwrite: true
        retention-days: 7

    - name: Choose what to save
      id: save
      if: steps.run.outputs.kept != ''
      continue-on-error: true
      shell: bash
      working-directory: ${{ github.action_path }}/bot/forges/install
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_MODE: ${{ inputs.mode }}
        KEPT: ${{ steps.run.outputs.kept }}
      run: bash with-python bootstrap.py faultcast.bot.forges.github.caching save

    - name: Save the environment
      if: steps.save.outputs.environment-key != ''
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.restore.outputs.environment-path }}
        key: ${{ steps.save.outputs.environment-key }}

    - name: Save the history
      if: steps.save.outputs.history-key != ''
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.restore.outputs.history-path }}
        key: ${{ steps.save.outputs.history-key }}

    - name: Publish the model
      if: steps.run.outputs.model-path != '' && inputs.publish == 'true'
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: faultcast-model
        path: ${{ steps.run.outputs.model-path }}
        if-no-files-found: error
        overwrite: true
        retention-days: ${{ steps.run.outputs.retention-days }}

    - name: Publish the backtest
      if: steps.run.outputs.backtest-path != '' && inputs.publish == 'true'
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: faultcast-backtest
        path: ${{ steps.run.outputs.backtest-path }}
        overwrite: true
        retention-days: ${{ steps.run.outputs.retention-days || inputs.retention-days }}

    - name: Publish the forecast
      if: steps.run.outputs.forecast-path != '' && inputs.publish == 'true'
      continue-on-error: true
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: faultcast-forecast.html # unzipped, it has the file's name, and overwrite needs that
        path: ${{ steps.run.outputs.forecast-path }}
        archive: false
        overwrite: true
        retention-days: ${{ steps.run.outputs.retention-days || inputs.retention-days }}

    - name: Conclude
      shell: bash
      env:
        STATUS: ${{ steps.run.outputs.status }}
        STRICT: >-
          ${{ ((inputs.fail-above != '' || inputs.fail-on-unnoticed == 'true')
          && github.ref_type != 'tag') || inputs.mode == 'train'
          || (inputs.mode == 'auto' && inputs.verify == '' && inputs.coverage == ''
          && (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch')) }}
      run: |
        if [ -n "$STATUS" ]; then exit "$STATUS"; fi
        message="Faultcast could not be installed, or was killed. The log above has the cause."
        echo "> **Warning:** $message" >> "$GITHUB_STEP_SUMMARY"
        echo "::warning title=Faultcast::$message"
        if [ "$STRICT" = true ]; then exit 2; fi
