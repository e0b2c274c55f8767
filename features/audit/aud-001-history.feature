@AUD-001 @addition
Feature: The history tells what happened to a claim, and why, across both jobs
  The command history shows the events of a key, a record, a batch, a run or a period. Each event
  has its time, its account, and the rules that chose its outcome. Given an end time, it also says
  how each record and batch stood then.

  Scenario: A claim changed its adjuster, and was later sent for retention
    Given the job is in synchronous mode
    And claim "05000001B" has 3 documents
    And its "ADJUSTER" changed from "Lee" to "Okafor"
    And the claim "05000001B" is due
    And the account in use is "night_operator"
    And OnBase numbers new documents from 5001
    And the keyword job has run
    When the retention job runs
    Then the history of claim "05000001B" says "ADJUSTER changed from "Lee" to "Okafor""
    And the history of claim "05000001B" says "document handle 5001. [BR-OBKS-001] (night_operator"
    And the history of claim "05000001B" says "OnBase archived the retention request as document 5002"
