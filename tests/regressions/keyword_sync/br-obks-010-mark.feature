@BR-OBKS-010
Feature: Further cases of BR-OBKS-010
  The rule is stated in features/keyword_sync/br-obks-010-mark.feature.

  Scenario Outline: A mark fails if Imaging's reply says no
    Given Imaging lists one change, and answers its mark with <answer>
    When the keyword job runs
    Then it ends with exit code 5
    And the history of record 1 says "The mark failed (refused)"

    Examples:
      | answer               |
      | false                |
      | {"Success": false}   |
      | {"Status": "Failed"} |
