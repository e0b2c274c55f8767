@INF-006 @inferred
Feature: A flag is translated first, so it is never deleted
  A missing code counts as an empty one, and is translated like any other (BR-OBKS-009). So no
  exposure code means Y, and no secured code means N.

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
