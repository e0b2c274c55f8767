@DEP-017 @departure
Feature: An archive counts as refused only if that is certain
  A server fault or a 503 can follow a stored document, so the batch is in doubt. The run sees that
  OnBase answers before its first attempt, so that an ordinary outage leaves nothing in doubt.

  Scenario Outline: OnBase stores the document, and the answer is an error
    Given OnBase stores the document for the one claim due, and the answer is <answer>
    And the retention job has run
    When the retention job runs
    Then it ends with exit code 5
    And the error has the code "batch-in-doubt"
    And OnBase holds 1 retention document

    Examples:
      | answer           |
      | a server fault   |
      | 503 from a proxy |
      | 502 from a proxy |
      | a bare 500       |

  Scenario Outline: An ordinary night with OnBase down
    Given one claim is due, and <outage>
    When the retention job runs
    Then it ends with exit code 5
    And the status says "The jobs will try again by themselves."
    When OnBase is back
    And the retention job runs
    Then it ends with exit code 0
    And OnBase holds 1 retention document

    Examples:
      | outage                                |
      | a proxy answers 503 in OnBase's place |
      | a proxy answers 502 in OnBase's place |
      | OnBase drops every connection         |
