use proc_macro::TokenStream;

#[proc_macro]
pub fn twice(number: TokenStream) -> TokenStream {
    shared::double(number.to_string().parse().unwrap()).to_string().parse().unwrap()
}
