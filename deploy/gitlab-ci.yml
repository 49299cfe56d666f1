# Add to .gitlab-ci.yml, fill in what is marked, and add the masked variable INDEXWHEN_KEY.
variables:
  SOURCE: git+https://YOUR-GIT-HOST/indexwhen.git@YOUR-COMMIT  # Fill in.
  INDEXWHEN_STATE: .indexwhen-state

.indexwhen:
  image: python:3.13
  before_script:
    - pip install --quiet "indexwhen @ $SOURCE"
  cache:  # Receipts spare the next deploy a second sending. Nothing is lost with them.
    key: indexwhen
    paths: [.indexwhen-state]
    when: always

# Your own job, in an earlier stage, leaves the site in the artifact `public`.
stamp:
  extends: .indexwhen
  stage: test
  rules:
    - if: $CI_MERGE_REQUEST_IID || $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - indexwhen stamp public --since-live --plan plan.json
  artifacts:
    paths: [public, plan.json]

# Your own job, in the stage `deploy`, publishes `public`.
submit:
  extends: .indexwhen
  stage: .post
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - indexwhen submit --plan plan.json --wait 10m
