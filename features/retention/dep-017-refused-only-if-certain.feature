@DEP-017 @departure
Feature: An archive counts as refused only if that is certain
  The legacy job sent a batch again after any error, but OnBase may report an error after it has
  stored the document.

  - A batch is refused, and will be tried again, after a client fault, no connection, or the status
    401, 403, 404, 413, 415 or 429.
  - It is in doubt (DEP-009) after a server fault, a 503, a timeout, a lost or unexpected reply, a
    reply with no document id, or a crash during the call.

  The run sees that OnBase answers before its first attempt, so an ordinary outage leaves nothing in
  doubt.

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

  Scenario Outline: OnBase is down when the run starts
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
