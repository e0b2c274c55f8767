@BR-OBKS-005
Feature: A value that has not changed is not sent, unless documents were counted and found
  The prior and new values are compared without regard to letter case, after flags have been
  translated (BR-OBKS-009). With counting on, a record that has documents is sent even if its values
  are equal (INF-001).

  Scenario: Only the letter case changed
    Given document counting is off
    And claim "7000001A" has 3 documents
    And its "ADJUSTER" changed from "lee" to "LEE"
    When the keyword job runs
    Then OnBase is not called
    And the log has the line "No updates will be sent to onbase because prior value and new value are the same"
    And the history of record 1 says "the prior and new values are the same. [BR-OBKS-005]"

  Scenario: A flag's code changed, but not its meaning
    Given document counting is off
    And claim "7000001A" has 3 documents
    And its "CLAIM SECURED FLAG" changed from "R" to "T"
    When the keyword job runs
    Then OnBase is not called
