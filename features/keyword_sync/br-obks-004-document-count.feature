@BR-OBKS-004
Feature: With counting on, only changes that have documents are sent
  A record has one update for each claim, policy, agency or group that it affects. With counting on,
  Imaging says how many documents each update has, and an update with none is skipped. With counting
  off, the count is not looked at.

  There is one departure from the legacy job. A count of 0 is not believed if another record
  renumbers that key, or moves a claim to or from it. Imaging may have counted before the documents
  got the key, or after they lost it. Under the legacy job, a claim that was renumbered and then
  secured stayed open.

  Scenario: A change to a claim with no documents is not sent
    Given document counting is on
    And claim "7000001A" has 0 documents
    And its "ADJUSTER" changed from "Lee" to "Okafor"
    When the keyword job runs
    Then OnBase is not called
    And the log has the line "No documents to update"
    And the history of record 1 is "Listed, Decided, Skipped, Processed"
    And the history of record 1 says "there are no documents to update. [BR-OBKS-004]"

  Scenario: One of a person's claims has no documents
    Given document counting is on
    And person "40017" is on these claims:
      | claim    | documents |
      | 7000001A | 0         |
      | 7000002A | 1         |
    And its "CLAIMANT LAST NAME" changed from "Smith" to "Jones"
    When the keyword job runs
    Then OnBase is called for "7000002A"
    And the log has the line "No document to update"
    And the history of record 1 says "No call for claim number 7000001A: it has no documents. [BR-OBKS-004]"

  Scenario: A claim is renumbered, and then secured under its new number
    Given document counting is on
    And these changes are queued:
      | id | claim    | keyword            | from     | to       | documents |
      | 1  | 7000001A | CLAIM NUMBER       | 7000001A | 7000002A | 2         |
      | 2  | 7000002A | CLAIM SECURED FLAG | O        | R        | 0         |
    When the keyword job runs
    Then OnBase is sent the values "7000002A, Y"

  Scenario: With counting off, the count is not looked at
    Given document counting is off
    And claim "7000001A" has 0 documents
    And its "ADJUSTER" changed from "Lee" to "Okafor"
    When the keyword job runs
    Then OnBase is called for "7000001A"
