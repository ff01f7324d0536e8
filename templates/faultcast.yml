# Faultcast's jobs for a GitLab pipeline. docs/gitlab.md shows how to include them.
spec:
  inputs:
    project:
      description: The path of your copy of Faultcast on this server, such as tools/faultcast.
    ref:
      description: The branch, tag or commit of that copy to run.
      default: main
    stage:
      default: test
    image:
      description: An image with bash, git and Python 3.11 or later.
      default: python:3.11
---
.faultcast:
  stage: $[[ inputs.stage ]]
  image: $[[ inputs.image ]]
  needs: []
  # No default script, service or cache: any merge request can write to a cache.
  inherit:
    default: [tags]
  variables:
    GIT_DEPTH: "0" # a runner that keeps its clone then fetches only what is new
    GIT_SUBMODULE_STRATEGY: none
    FAULTCAST_PROJECT: $[[ inputs.project ]]
    FAULTCAST_REF: $[[ inputs.ref ]]
  script:
    - |
      (
        set -e
        copy=$(mktemp -d)
        trap 'rm -rf "$copy"' EXIT
        git init --quiet "$copy"
        git -C "$copy" ${CI_SERVER_TLS_CA_FILE:+-c "http.sslCAInfo=$CI_SERVER_TLS_CA_FILE"} \
          -c 'credential.helper=' \
          -c 'credential.helper=!f() { echo username=gitlab-ci-token; echo "password=$CI_JOB_TOKEN"; }; f' \
          fetch --quiet --depth=1 "$CI_SERVER_URL/$FAULTCAST_PROJECT.git" "$FAULTCAST_REF"
        git -C "$copy" checkout --quiet FETCH_HEAD
        bash "$copy/run" gitlab
      )

faultcast:
  extends: .faultcast
  interruptible: true
  variables:
    FAULTCAST_MODE: score
    GIT_CHECKOUT: "false"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $FAULTCAST_FAIL_ABOVE
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      allow_failure: true
  artifacts:
    when: always
    expire_in: 1 week
    paths: [faultcast-results/]
    reports:
      codequality: faultcast-results/gl-code-quality-report.json

# Merge requests look for the model under this job's name.
faultcast-retrain:
  extends: .faultcast
  timeout: 3 hours
  resource_group: faultcast-retrain
  variables:
    FAULTCAST_MODE: train
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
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
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_REF_PROTECTED == "true"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  allow_failure: true
  script:
    - echo '[]' > gl-code-quality-report.json
  artifacts:
    reports:
      codequality: gl-code-quality-report.json
