// Counts the accounts above each of several balances, which are 8 bytes of each 128.
// RUN: %rustc -O %s -o %t && %run %t && memprof report findings %t.out | FileCheck %s
// CHECK: 1. Unused fields
#![allow(dead_code)]

struct Account {
    id: u64,
    balance: i64,
    owner: [u8; 48],
    address: [u8; 64],
}

fn count_above(accounts: &[Account], threshold: i64) -> usize {
    // CHECK: fat_struct.rs:[[@LINE+1]] in test::count_above
    accounts.iter().filter(|account| account.balance > threshold).count()
    // CHECK-NEXT: data accounts,
    // CHECK: 8 B of each 128 B Account
    // CHECK: split balance off
}

fn main() {
    let mut accounts = Vec::new();
    for id in 0..40000 {
        let balance = id as i64 * 7919 % 30011;
        accounts.push(Account { id, balance, owner: [b't'; 48], address: [0; 64] });
    }
    let matches: usize = (0..30).map(|query| count_above(&accounts, query * 1000)).sum();
    println!("matches {matches}");
}
