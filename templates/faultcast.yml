# Faultcast's jobs for a GitLab pipeline. docs/gitlab.md shows how to include them.
spec:
  inputs:
    project:
      description: The path of your copy of Faultcast on this server, such as tools/faultcast.
    ref:
      description: The branch, tag or commit of that copy to run.
      default: main
    stage:
      description: In .post, the jobs join your pipelines. In another stage, they start their own.
      default: .post
    image:
      description: A Debian or Ubuntu image with bash, git and Python 3.11 to 3.14.
      default: python:3.11
---
# GitLab creates no pipeline for jobs in .post alone, and no other stage waits for them.
.faultcast:
  stage: $[[ inputs.stage ]]
  image: $[[ inputs.image ]]
  needs: []
  interruptible: true
  # No default script, service or cache: any merge request can write to a cache.
  inherit:
    default: [tags]
  variables:
    GIT_DEPTH: "0" # a runner that keeps its clone then fetches only what is new
    GIT_SUBMODULE_STRATEGY: none
    FAULTCAST_STAGE: $[[ inputs.stage ]]
  script:
    - rm -rf faultcast-results # without a checkout, the runner leaves the last job's files
    - &define_run_faultcast |
      run_faultcast() (
        copy=$(mktemp -d) || exit
        trap 'rm -rf "$copy"' EXIT
        # The runner's clone_url shows only in the clone's own remote.
        server=$(git -C "$CI_PROJECT_DIR" config remote.origin.url |
          sed -n "s|^\(https\{0,1\}://\)\([^/]*@\)\{0,1\}\(.*\)/$CI_PROJECT_PATH\.git\$|\1\3|p") || true
        git init --quiet "$copy" &&
          env ${CI_SERVER_TLS_CA_FILE:+"GIT_SSL_CAINFO=$CI_SERVER_TLS_CA_FILE"} \
            ${CI_SERVER_TLS_CERT_FILE:+"GIT_SSL_CERT=$CI_SERVER_TLS_CERT_FILE"} \
            ${CI_SERVER_TLS_KEY_FILE:+"GIT_SSL_KEY=$CI_SERVER_TLS_KEY_FILE"} \
            git -C "$copy" -c 'credential.helper=' \
            -c 'credential.helper=!f() { echo username=gitlab-ci-token; echo "password=${FAULTCAST_READ_TOKEN:-$CI_JOB_TOKEN}"; }; f' \
            fetch --quiet --depth=1 "${server:-$CI_SERVER_URL}/$[[ inputs.project ]].git" "$[[ inputs.ref ]]" &&
          git -C "$copy" checkout --quiet FETCH_HEAD &&
          bash "$copy/run" "$1"
      )
    - run_faultcast gitlab

# For the end of a test job's script. It never fails that job.
.faultcast-verify:
  script:
    - *define_run_faultcast
    - |
      rm -f "$CI_PROJECT_DIR/faultcast-tested.json"
      if [ -n "${CI_MERGE_REQUEST_IID:-}" ] || [ "${CI_COMMIT_BRANCH:-$CI_DEFAULT_BRANCH}" != "$CI_DEFAULT_BRANCH" ]; then
        run_faultcast gitlab-verify || echo "Warning: Faultcast could not ask the tests."
      fi

faultcast:
  extends: .faultcast
  variables:
    FAULTCAST_MODE: score
    GIT_CHECKOUT: "false"
  rules:
    # A branch's pipeline stands in for its merge request's, where a project has only the first.
    - if: $CI_PIPELINE_SOURCE != "merge_request_event" && $FAULTCAST_STAGE != ".post"
      when: never
    - if: $CI_PIPELINE_SOURCE !~ /^(merge_request_event|push|web|api)$/
      when: never
    - if: $CI_COMMIT_TAG || $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      when: never
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_REF_PROTECTED == "true" && $CI_OPEN_MERGE_REQUESTS == null
      when: never
    - if: $FAULTCAST_FAIL_ABOVE || $FAULTCAST_FAIL_ON_UNNOTICED == "true"
      when: always # also after a test job that it needs has failed
      allow_failure: false
    - when: always
      allow_failure: true
  after_script:
    - rm -f faultcast-tested.json # or the next job on this runner would find it
  artifacts:
    when: always
    expire_in: 1 week
    paths: [faultcast-results/]
    reports:
      codequality: faultcast-results/gl-code-quality-report.json

# Merge requests look for the model under this job's name. It stays out of your own schedules.
faultcast-retrain:
  extends: .faultcast
  timeout: 3 hours
  interruptible: false
  resource_group: faultcast-retrain
  variables:
    FAULTCAST_MODE: train
  rules:
    - if: $CI_PIPELINE_SOURCE != "schedule" || $FAULTCAST_STAGE == ".post"
      when: never
    - if: $CI_COMMIT_BRANCH == "faultcast-retrain" || $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  artifacts:
    when: always # a failed job has the last good model
    expire_in: 30 days
    paths: [faultcast-results/]

faultcast-release:
  extends: .faultcast
  variables:
    FAULTCAST_MODE: score
  rules:
    - if: $CI_COMMIT_TAG
  allow_failure: true
  artifacts:
    expire_in: 30 days
    paths: [faultcast-results/]

# GitLab shows a merge request's findings by comparing them with a report of the target branch.
faultcast-baseline:
  extends: .faultcast
  variables:
    GIT_STRATEGY: none
  rules:
    - if: $CI_COMMIT_BRANCH == "faultcast-retrain"
      when: never
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_REF_PROTECTED == "true"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  allow_failure: true
  script:
    - echo '[]' > gl-code-quality-report.json
  artifacts:
    reports:
      codequality: gl-code-quality-report.json
