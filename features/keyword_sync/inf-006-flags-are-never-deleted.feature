@INF-006 @inferred
Feature: A flag is translated first, so it is never deleted

  Scenario Outline: A flag's code is removed
    Given document counting is on
    And claim "7000001A" has 3 documents
    And its "<keyword>" changed from "R" to nothing
    When the keyword job runs
    Then OnBase is asked to set "<keyword>" to "<sent>" on the documents of claim "7000001A"

    Examples:
      | keyword             | sent |
      | CLAIM EXPOSURE FLAG | Y    |
      | CLAIM SECURED FLAG  | N    |
      | POLICY SECURED FLAG | N    |
