# Grades every solution. Failures appear under the pipeline's Tests tab and in merge requests.
# Unless this repository holds the grader's source, set the variable GRADER_GIT_URL under
# Settings > CI/CD > Variables.
grade:
  # Has Rust, C, C++ and Python. Install any other toolchain in before_script.
  image: rust:1
  variables:
    # GitLab caches only what lies inside the project's folder.
    GRADER_TOOLS: $CI_PROJECT_DIR/.grader/tools
    GRADER_CACHE_DIR: $CI_PROJECT_DIR/.grader/cache
  cache:
    key: grader
    paths: [.grader]
    when: always
  script:
    - |
      @INSTALL@
    - .grader/tools/bin/grader run --color always --report-dir reports
  artifacts:
    when: always
    expose_as: Grading report
    paths: [reports/]
    reports:
      junit: reports/junit.xml
