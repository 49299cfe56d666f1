# Add to .gitlab-ci.yml, fill in what is marked, and add the masked variable INDEXWHEN_KEY.
variables:
  SOURCE: git+https://YOUR-GIT-HOST/indexwhen.git@YOUR-COMMIT  # Fill in.
  INDEXWHEN_STATE: .indexwhen-state

.indexwhen:
  image: python:3.13
  before_script:
    - pip install --quiet "indexwhen @ $SOURCE"
  cache:  # Receipts tell the next deploy what was sent, so it plans only what was not.
    key: indexwhen
    paths: [.indexwhen-state]
    when: always

# A merge request's pipeline has only the jobs whose rules ask for it, so the build needs the same rules as `stamp`.
.indexwhen-rules:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

build:
  extends: .indexwhen-rules
  stage: build
  script:
    - ./build.sh  # Fill in, or give your own job this name and these rules.
  artifacts:
    paths: [public]

stamp:
  extends: [.indexwhen, .indexwhen-rules]
  stage: test
  needs: [build]
  cache:
    policy: pull  # Only `submit` writes receipts.
  script:
    - indexwhen stamp public --since-live --plan plan.json
  artifacts:
    paths: [public, plan.json]

# Your own job, in the stage `deploy`, publishes `public` from the default branch. Give it
# `dependencies: [stamp]`, so that it takes the dated copy.
submit:
  extends: .indexwhen
  stage: .post
  dependencies: [stamp]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - indexwhen submit --plan plan.json --wait 10m
